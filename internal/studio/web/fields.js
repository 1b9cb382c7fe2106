// The list of fields, and the controls of the selected one.

/** @import {Field} from "./types.js" */
import { choose } from "./choose.js";
import { button, count, el, focusStage, get, icon, isRefilling, refill, scrollToSee } from "./dom.js";
import { aim } from "./page.js";
import { act, data, follow, go, onChange, place, redraw, selectedField } from "./store.js";

const panel = get("fields");
const head = el("div", { class: "bar" });
const list = el("ul");
const filter = el("input", {
  type: "text", id: "filter", placeholder: "Find or add a field", "aria-label": "Find a field or a value, or type a name to add", autocomplete: "off",
  input: () => redraw(), keydown: (event) => event.key === "Enter" && !event.isComposing && findByName(),
});
panel.append(head, el("div", { class: "finders" }, filter,
  button("Lists", () => choose("lists"), { picture: "list", class: "quiet", title: "Choose among the page's lists and tables" }),
  button("Data", () => choose("data"), { picture: "data", class: "quiet", title: "Choose from the page's scripts, meta tags and microdata" })), list);

async function findByName() {
  if (!filter.value.trim() || !(await act({ op: "find", text: filter.value }))) return;
  filter.value = "";
  redraw({ reveal: true });
}

/** The fields that are ticked, to be kept or deleted together. @type {Set<string>} */
let ticked = new Set();
/** What each field's entry is known by, whatever it is renamed to. @type {Map<string, number>} */
let keys = new Map();
let lastKey = 0;

/** @param {number} colour */
export const swatch = (colour) => el("span", { class: "swatch", "data-colour": colour });

export function focusName() {
  const name = list.querySelector("input.name");
  if (!(name instanceof HTMLInputElement)) return;
  name.focus();
  name.select();
}

/** Returns the text box of a field that has been typed in, and not left yet. */
export function unfinished() {
  const box = list.querySelector("input[type=text]:focus");
  return box instanceof HTMLInputElement && box.value !== box.defaultValue ? box : undefined;
}

export function commitName() {
  if (unfinished()) focusStage();
}

/** The selection that the list last scrolled to. */
let followed = "";
/** All that each entry shows, so that a guess of hundreds of fields is not built again. @type {Map<string, string>} */
const looks = new Map();

onChange((cue) => {
  const { fields } = data.state;
  const { moved = {} } = cue;
  const paths = new Set(fields.map((field) => field.path));
  const known = new Map([...keys].map(([path, key]) => [follow(path, moved), key]));
  keys = new Map([...paths].map((path) => [path, known.get(path) ?? ++lastKey]));
  ticked = new Set([...ticked].map((path) => follow(path, moved)).filter((path) => paths.has(path)));
  if (panel.hidden) return;
  const words = filter.value.trim().toLowerCase();
  const shown = fields.filter(({ path }) => path === place.field || `${path} ${data.detail.values[path]?.text ?? ""}`.toLowerCase().includes(words));
  refill(head, ...heading(fields, shown));
  const standing = new Map([...list.children].map((item) => [item.getAttribute("data-path"), item]));
  const entries = shown.map((field, i) => {
    const isStop = place.field ? field.path === place.field : i === 0;
    const look = JSON.stringify([{ ...field, line: 0 }, data.detail.values[field.path], ticked.has(field.path), data.state.pages[place.page].failed]);
    const isSame = !isStop && looks.get(field.path) === look;
    looks.set(field.path, isStop ? "" : look);
    return (isSame && standing.get(field.path)) || entry(field, isStop);
  });
  refill(list, ...entries,
    words && !paths.has(words) && el("li", { class: "asking", "data-key": "find" }, button(`Find “${words}” on the pages`, findByName, { picture: "search", class: "quiet" })),
    fields.length === 0 && !words && el("li", { class: "empty" }, icon("aim"), el("b", {}, "No fields yet"), el("p", {}, "Click a value on the page to make it one."),
      button("Guess the fields", () => act({ op: "guess" }))));
  if (cue.reveal || followed !== place.field) scrollToSee(list.querySelector(".selected"));
  followed = place.field;
  if (cue.fresh) focusName();
});

// The list is one stop for the Tab key, and arrows move within it.
list.addEventListener("keydown", (event) => {
  const from = /** @type {Element} */ (event.target);
  const kind = [".summary", "[type=checkbox]"].find((selector) => from.matches(selector));
  if (!kind) return;
  const all = [...list.querySelectorAll(kind)];
  const at = all.indexOf(from);
  const to = {
    ArrowDown: all[at + 1], ArrowUp: all[at - 1], Home: all[0], End: all.at(-1), ArrowLeft: from.previousElementSibling, ArrowRight: from.nextElementSibling,
  }[event.key];
  if (!(to instanceof HTMLElement)) return;
  event.preventDefault();
  to.focus();
});

/**
 * @param {Field[]} fields
 * @param {Field[]} shown those that pass the filter
 */
function heading(fields, shown) {
  const all = el("input", {
    type: "checkbox", "aria-label": "Tick all fields", "data-key": "all", checked: ticked.size > 0, disabled: fields.length === 0,
    change: () => (ticked.size === 0 ? tick(shown, true) : tick(fields, false)),
  });
  all.indeterminate = ticked.size > 0 && ticked.size < fields.length;
  /**
   * @param {string} op
   * @param {string[]} paths
   */
  const onAll = (op, paths) => () => {
    ticked.clear();
    act({ op, paths });
  };
  if (ticked.size > 0) {
    return [all, el("h2", { class: "grow" }, `${ticked.size} ticked`),
      button("Keep only these", onAll("keep", [...ticked]), { id: "keep-ticked", disabled: ticked.size === fields.length }),
      button("Delete", onAll("delete", [...ticked]), { id: "delete-ticked", class: "danger" })];
  }
  const tops = fields.map((field) => field.path).filter((path) => !path.includes("."));
  return [all, el("h2", { class: "grow" }, "Fields ", el("span", { class: "muted" }, String(fields.filter((field) => field.kind !== "rows").length))),
    fields.length > 0 && button("Clear all", onAll("delete", tops), { id: "clear", class: "quiet", title: "Delete every field, and start from nothing" })];
}

/**
 * @param {Field[]} fields
 * @param {boolean} on
 */
function tick(fields, on) {
  for (const { path } of fields) ticked[on ? "add" : "delete"](path);
  redraw();
}

/**
 * @param {Field} field
 * @param {boolean} isStop whether the Tab key stops at it
 */
function entry(field, isStop) {
  const tabindex = isStop ? 0 : -1;
  const selected = field.path === place.field;
  const value = data.detail.values[field.path];
  const total = count(field.of, field.path.includes(".") ? "item" : "page");
  const kind = { value: field.type === "text" ? "" : field.type, list: "list", rows: "rows", keyed: "by label" }[field.kind];
  const toggle = () => go({ field: selected ? "" : field.path, item: -1, aiming: false }, { reveal: true });
  return el("li", { class: `field${selected ? " selected" : ""}${field.path.includes(".") ? " nested" : ""}`, "data-path": field.path, "data-key": keys.get(field.path) },
    el("input", {
      type: "checkbox", "aria-label": `Tick ${field.path}`, tabindex, checked: ticked.has(field.path),
      change: () => tick([field], !ticked.has(field.path)),
    }),
    el("button", { class: "summary", "aria-expanded": String(selected), tabindex, click: toggle },
      el("span", { class: "title" }, field.kind !== "rows" && swatch(field.colour), el("b", { title: field.name.length > 24 && field.name }, field.name),
        ...[kind, field.isData && "data"].map((tag) => tag && el("span", { class: "tag" }, tag))),
      el("span", { class: field.found < field.of ? "found warning" : "found", title: `Found in ${field.found} of ${total}` }, `${field.found}/${field.of}`),
      el("span", { class: value ? "sample" : "sample none" },
        !value ? (data.state.pages[place.page].failed ? "the page does not match" : "not on this page") : field.kind === "rows" ? count(value.count ?? 0, "item") : value.text)),
    selected && controls(field));
}

/** @param {Field} field */
function controls(field) {
  const { path } = field;
  const isLeaf = field.kind === "value" || field.kind === "list";
  const isItem = place.item >= 0 && (field.kind === "list" || path.includes("."));
  const type = el("select", { class: "type", change: ({ target }) => act({ op: "retype", path, text: target.value }).then(() => redraw()) },
    ...data.state.types.map((name) => el("option", { selected: name === field.type }, name)));
  const format = textBox("format", field.format, (text) => act({ op: "retype", path, text: field.type, format: text }));
  format.placeholder = field.type === "date" ? "dmy, mdy or a language such as de" : "a language such as de, if needed";
  return el("div", { class: "controls" },
    el("label", { class: isLeaf ? "" : "untyped" }, "Name", textBox("name", field.name, (text) => act({ op: "rename", path, text }))),
    isLeaf && el("label", {}, "Type", type),
    button("", () => act({ op: "delete", paths: [path] }), { picture: "bin", class: "danger delete", "aria-label": `Delete ${path}`, title: "Delete the field (Del)" }),
    isLeaf && needsFormat(field) && el("label", { class: "wide" }, "Format", format),
    el("div", { class: "buttons wide" },
      isLeaf && button("Correct", () => aim(path), { picture: "aim", class: "correct", title: "Point at the right value on this page (C)" }),
      ...(data.detail.offers[path] ?? []).map((offer) => button(offer.label, () => act(offer.action))),
      isItem && button(`Leave out item ${place.item + 1}`, () => act({ op: "drop", path, item: place.item }))));
}

/** @param {Field} field */
function needsFormat({ type, format, found, of }) {
  return format !== "" || type === "date" || (["int", "number", "price"].includes(type) && found < of);
}

/** Deletes the ticked fields, or else the selected one. */
export function deleteChosen() {
  const paths = ticked.size > 0 ? [...ticked] : selectedField() ? [place.field] : [];
  if (paths.length > 0) act({ op: "delete", paths });
}

/**
 * Makes an input that commits on Enter or on leaving it, and reverts on Escape.
 * @param {string} kind
 * @param {string} value
 * @param {(text: string) => Promise<unknown>} commit
 */
function textBox(kind, value, commit) {
  return el("input", {
    type: "text", class: kind, value, spellcheck: "false", autocomplete: "off",
    async blur({ target }) {
      if (target.value === target.defaultValue || isRefilling()) return;
      await commit(target.value);
      if (document.activeElement !== target) target.value = target.defaultValue; // it may have been refused
    },
    keydown(event) {
      if (event.key === "Escape") event.target.value = value;
      else if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      focusStage();
    },
  });
}
