// Saving the template and exporting the records.

import { el, get, sentence } from "./dom.js";
import { flush } from "./editor.js";
import { accept, ask, data, inTurn, onChange, place, Refusal, request, toast } from "./store.js";

const dialog = /** @type {HTMLDialogElement} */ (get("save-dialog"));
const name = /** @type {HTMLInputElement} */ (get("save-name"));

/** The user has been told that saving replaces another text. */
let warned = false;

/**
 * @param {string} problem
 * @param {boolean} isConflict
 */
function openDialog(problem, isConflict) {
  warned = isConflict;
  get("save-naming").hidden = data.state.file !== "";
  get("save-problem").textContent = problem;
  get("save-confirm").textContent = warned ? "Overwrite" : "Save";
  if (dialog.open) return;
  name.value = `${data.state.suggested}.sift`;
  dialog.showModal();
  name.setSelectionRange(0, data.state.suggested.length);
}

/** @param {boolean} overwrite */
const send = (overwrite) => inTurn(async () => {
  try {
    await accept(await ask("save", { name: name.value, overwrite }));
    dialog.close();
  } catch (error) {
    if (!(error instanceof Refusal) || (error.status !== 409 && !dialog.open)) throw error;
    openDialog(sentence(error.message), error.status === 409);
  }
});

export function save() {
  flush();
  if (data.state.file) send(false);
  else openDialog("", false);
}

get("save").addEventListener("click", save);
name.addEventListener("input", () => openDialog("", false));
get("save-form").addEventListener("submit", (event) => {
  event.preventDefault();
  send(warned);
});

for (const choice of get("formats").querySelectorAll("button")) {
  choice.addEventListener("click", () => inTurn(async () => {
    get("formats").hidePopover();
    const { format } = choice.dataset;
    const products = place.view === "products";
    const href = URL.createObjectURL(await (await request("export", { format, products })).blob());
    const download = `${products ? "products" : data.state.suggested}.${format}`;
    el("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const doubt = !products && data.state.pages.some((page) => page.failed);
    toast({ message: `Exported ${download}${doubt ? ", without the pages that do not match" : ""}.`, doubt });
  }));
}

onChange(() => {
  const { file, unsaved } = data.state;
  const status = get("file");
  const shortName = file.split(/[/\\]/).at(-1);
  status.textContent = shortName ? `${shortName} · ${unsaved ? "edited" : "saved"}` : "Not saved yet";
  status.title = file;
  status.className = unsaved ? "unsaved" : "";
  document.title = `${unsaved ? "• " : ""}${shortName || data.state.suggested} – websift studio`;
  get("export-what").textContent = place.view === "products" ? "The products of all pages" : "The records of all pages";
});
