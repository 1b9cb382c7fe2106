// The page view, which the products view shares.

/** @import {Mark, Problem} from "./types.js" */
import { button, count, el, get, icon, refill, sentence } from "./dom.js";
import { showLine } from "./editor.js";
import * as frame from "./frame.js";
import { productColour } from "./products.js";
import { act, data, go, isBroken, onChange, place, redraw, selectedField } from "./store.js";
import { toast } from "./talk.js";

const chooser = /** @type {HTMLSelectElement} */ (get("pages"));
const [remote, plain] = /** @type {HTMLInputElement[]} */ ([get("remote"), get("plain")]);

/** The view that the frame last showed marks for. */
let marked = "";
/** Once the plain look has been switched on unasked, the user may switch it off for good. */
let plainWasTried = false;

/** @param {number} by */
export function turnPage(by) {
  const page = place.page + by;
  if (page >= 0 && page < data.state.pages.length) go({ page, item: -1, aiming: false }, { reveal: true });
}

/**
 * @param {HTMLSelectElement} select
 * @param {number} chosen
 */
export function listPages(select, chosen) {
  refill(select, ...data.state.pages.map((page, i) => el("option", { value: i }, page.label + (page.failed ? " (no match)" : ""))));
  select.value = String(chosen);
}

chooser.addEventListener("change", () => go({ page: Number(chooser.value), item: -1, aiming: false }, { reveal: true }));
get("previous-page").addEventListener("click", () => turnPage(-1));
get("next-page").addEventListener("click", () => turnPage(1));
remote.checked = false; // a browser may restore it, but only the user may switch it on
for (const option of [remote, plain]) option.addEventListener("change", () => redraw());

const marks = () => (place.view === "products" ? data.products?.pages[place.page].marks ?? [] : data.detail.marks);

/** @param {Mark} mark */
const isSelected = (mark) => (mark.path === place.field || mark.path.startsWith(`${place.field}.`)) && (place.item < 0 || mark.item === place.item);

frame.handlers.pick = (pick, keys) => {
  const hit = marks().find((mark) => mark.from <= pick.element && pick.element < mark.to);
  const as = place.aiming ? "value" : keys.shiftKey ? "item" : keys.altKey ? "field" : "";
  const isKeyed = data.state.fields.some((field) => field.path === hit?.path && field.kind === "keyed");
  if (place.view === "products" || (hit && !as && !pick.part && !isKeyed)) {
    if (hit) go({ field: hit.path, item: hit.item });
  } else {
    act({ op: "point", path: place.field, as, ...pick });
  }
};

onChange((cue) => {
  if (get("view-page").hidden) return;
  const { pages, fields } = data.state;
  listPages(chooser, place.page);
  chooser.title = pages[place.page].source;
  get("page-number").textContent = `${place.page + 1} of ${pages.length}`;
  get("previous-page").toggleAttribute("disabled", place.page === 0);
  get("next-page").toggleAttribute("disabled", place.page === pages.length - 1);
  get("guide").textContent = place.view === "products" ? "" : guide();
  refill(get("banner"), ...(place.view === "products" ? [] : banners()));

  const options = [remote, plain].filter((option) => option.checked).map((option) => option.id);
  frame.load(`frame/${place.page}?${options.join("&")}`, (isNew) => {
    const colours = new Map(fields.map(({ path, colour }) => [path, colour]));
    frame.paint(marks(), (mark) => {
      const colour = place.view === "products" ? productColour(mark.path) : colours.get(mark.path) ?? 0;
      return { colour, label: (mark.path.split(".").at(-1) ?? "").replace(/^(.{24}).{2,}/u, "$1…"), selected: isSelected(mark) };
    });
    const selected = marks().filter(isSelected);
    const isFirstSight = isNew || (marked !== place.view && marks().length > 0);
    if (marks().length > 0 || place.view === "page") marked = place.view;
    // An item's gap has no mark, but its other values show where to look.
    const list = `${place.field.split(".")[0]}.`;
    const near = selected.length > 0 || place.item < 0 ? selected : marks().filter((mark) => mark.item === place.item && mark.path.startsWith(list));
    if (isFirstSight || (cue.reveal && near.length > 0)) reveal(near.length > 0 ? near : marks(), cue.reveal && selected.length > 0);
  });
});

/**
 * @param {Mark[]} wanted
 * @param {boolean} [asked] whether the user has just selected them
 */
function reveal(wanted, asked) {
  if (wanted.length === 0 || frame.reveal(wanted)) return;
  if (!plain.checked && frame.holds(wanted) && (asked || !plainWasTried)) {
    [plain.checked, plainWasTried] = [true, true];
    toast({ message: "The page's styles hide what was found, so it is shown plain." });
    redraw();
  } else if (asked) {
    toast({ message: `The value of ${place.field} is in the page's source, where a reader does not see it.` });
  }
}

function guide() {
  const field = selectedField();
  if (field?.kind === "value" && !field.path.includes(".")) {
    return data.detail.values[field.path] ? `Click a second item like it to make ${field.name} a list.`
      : "Click a value to make it a field.";
  }
  if (field && field.kind !== "keyed") return "Click inside an item to add a column, or on a missed item to add it.";
  return "Click a value to make it a field.";
}

function banners() {
  if (isBroken()) {
    const [{ line, message }] = data.state.diagnostics;
    return [banner("bad", "The template has an error.", `Line ${line}: ${message}.`, button("Show it", () => showLine(line)))];
  }
  const field = selectedField();
  const fatal = data.problems.filter((problem) => problem.fatal);
  const own = data.problems.find((problem) => problem.fields.includes(place.field));
  if (field && place.aiming) {
    const canBeAbsent = !field.path.includes(".") && data.detail.values[field.path];
    return [el("div", { class: "banner aim" }, icon("aim"),
      el("p", {}, el("b", {}, `Click the right value of ${field.name} on this page.`), " Other pages keep theirs."),
      canBeAbsent && button("It is not on this page", () => act({ op: "absent", path: field.path })),
      button("Cancel", () => go({ aiming: false })))];
  }
  if (fatal.length > 0) return [explain("bad", "This page does not match.", fatal.find((problem) => problem === own) ?? fatal[0])];
  const warnings = data.detail.warnings.slice(0, 2).map((warning) => banner("warning", "", sentence(warning)));
  return own ? [explain("warning", `No ${place.field} on this page.`, own), ...warnings] : warnings;
}

/**
 * @param {string} tone
 * @param {string} title
 * @param {string} text
 * @param {...(HTMLElement | false)} actions
 */
function banner(tone, title, text, ...actions) {
  return el("div", { class: `banner ${tone}` }, icon("alert"), el("p", {}, el("b", {}, title), ` ${text}`), el("div", { class: "buttons" }, ...actions));
}

/**
 * @param {string} tone
 * @param {string} title
 * @param {Problem} problem
 */
function explain(tone, title, problem) {
  const field = problem.fields.includes(place.field) ? place.field : problem.fields[0];
  const others = problem.fields.length > 1 && !problem.fatal ? ` This concerns ${count(problem.fields.length, "field")}.` : "";
  const inMarkup = [problem.detail, problem.hint].filter(Boolean).map(sentence).join(" ");
  const canAim = data.state.fields.some(({ path, kind }) => path === field && (kind === "value" || kind === "list"));
  return banner(tone, title, sentence(problem.message) + others,
    ...problem.fixes.map((fix) => button(fix.label, () => act(fix.action), { class: "primary" })),
    canAim && button(`Point at ${field}`, () => aim(field), { picture: "aim" }),
    problem.element >= 0 && button("Where it stops", () => frame.revealStop(problem.element)),
    problem.line > 0 && button(`Line ${problem.line}`, () => showLine(problem.line), { title: inMarkup }));
}

/**
 * Makes the next click the value of a field.
 * @param {string} field
 */
export async function aim(field) {
  await go({ view: "page", field, aiming: true });
  get("viewport").focus();
}
