// Saving the template and exporting the records.

import { button, el, get, icon, refill, sentence } from "./dom.js";
import { flush } from "./editor.js";
import { commitName } from "./fields.js";
import { currentTable } from "./results.js";
import { accept, act, afterSuccess, data, onChange, place, Refusal, request, send } from "./store.js";
import { toast } from "./talk.js";

const dialog = /** @type {HTMLDialogElement} */ (get("save-dialog"));
const name = /** @type {HTMLInputElement} */ (get("save-name"));

export function save() {
  commitName();
  flush();
  if (data.state.file) return act({ op: "save" });
  name.value = `${data.state.suggested}.sift`;
  get("save-problem").textContent = "";
  dialog.showModal();
  name.setSelectionRange(0, data.state.suggested.length);
}

get("save").addEventListener("click", save);
get("save-form").addEventListener("submit", (event) => {
  event.preventDefault();
  afterSuccess(async () => {
    try {
      if (dialog.open) await accept(await send({ op: "save", text: name.value }));
    } catch (error) {
      if (!(error instanceof Refusal) || error.reply.offers) throw error;
      get("save-problem").textContent = sentence(error.message);
    }
  });
});

/** Returns the list whose table is on show, if there are others that a table of it must leave out. */
const chosenList = () => (place.view !== "products" && data.state.tables.length > 2 && currentTable()?.path) || "";

for (const choice of get("formats").querySelectorAll("button")) {
  choice.addEventListener("click", () => {
    get("formats").hidePopover();
    get("export").focus();
    flush();
    afterSuccess(async () => {
      const { format } = choice.dataset;
      const products = place.view === "products";
      const { paginate, details } = data.state.onward;
      if (!products && (paginate || details)) toast({ message: "Fetching the list's pages…" });
      const response = await request("export", { format, products, list: chosenList() });
      const href = URL.createObjectURL(await response.blob());
      const download = `${products ? "products" : data.state.suggested}.${format}`;
      el("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      const { message = "", doubt } = JSON.parse(decodeURIComponent(response.headers.get("Studio-Reply") ?? "{}"));
      toast({ message: `Exported ${download}. ${message}`.trim(), doubt });
    });
  });
}

onChange(() => {
  const { file, unsaved, outdated } = data.state;
  if (file) dialog.close();
  const status = get("file");
  const shortName = file.split(/[/\\]/).at(-1);
  status.textContent = shortName ? `${shortName} · ${unsaved ? "edited" : "saved"}` : "Not saved yet";
  status.title = file;
  status.className = unsaved ? "unsaved" : "";
  document.title = `${unsaved ? "• " : ""}${shortName || data.state.suggested} – websift studio`;
  const list = chosenList();
  get("export-what").textContent = `${place.view === "products" ? "The products" : list ? `The list ${list}` : "The records"} of all pages`;
  refill(get("notice"), outdated && el("div", { class: "banner warning" }, icon("alert"),
    el("p", {}, el("b", {}, `The file ${shortName} has changed on disk.`), " If you load it, undo brings your text back."),
    button("Load it", () => act({ op: "load" }), { class: "primary" })));
});
