// The list of fields, and the controls of the selected one.

/** @import {Field} from "./types.js" */
import { button, count, el, get, icon, isRefilling, refill } from "./dom.js";
import { aim } from "./page.js";
import { act, data, go, onChange, place, redraw, selectedField } from "./store.js";

const panel = get("fields");
const head = el("div", { class: "bar" });
const list = el("ul");
const filter = el("input", { type: "text", id: "filter", placeholder: "Find a field or a value", "aria-label": "Find a field or a value", input: () => redraw() });
panel.append(head, filter, list);

/** More fields than this get a filter. */
const FEW = 20;

/** The fields that are ticked, to be kept or deleted together. @type {Set<string>} */
const ticked = new Set();

/** @param {number} colour */
export const swatch = (colour) => el("span", { class: "swatch", "data-colour": colour });

export function focusName() {
  const name = list.querySelector("input.name");
  if (!(name instanceof HTMLInputElement)) return;
  name.focus();
  name.select();
}

onChange((cue) => {
  if (panel.hidden) return;
  const { fields } = data.state;
  for (const path of ticked) if (!fields.some((field) => field.path === path)) ticked.delete(path);
  filter.hidden = fields.length <= FEW;
  const words = filter.hidden ? "" : filter.value.trim().toLowerCase();
  const shown = fields.filter(({ path }) => path === place.field || `${path} ${data.detail.values[path]?.text ?? ""}`.toLowerCase().includes(words));
  refill(head, ...heading(fields, shown));
  refill(list, ...shown.map(entry), fields.length === 0 && el("li", { class: "empty" }, icon("aim"),
    el("b", {}, "No fields yet"), el("p", {}, "Click a value on the page to make it one."),
    button("Guess the fields", () => act({ op: "guess" }))));
  if (cue.fresh) focusName();
  if (ticked.size === 0) list.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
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

/** @param {Field} field */
function entry(field) {
  const selected = field.path === place.field;
  const value = data.detail.values[field.path];
  const total = count(field.of, field.path.includes(".") ? "item" : "page");
  const kind = { value: field.type === "text" ? "" : field.type, list: "list", rows: "rows", keyed: "by label" }[field.kind];
  const choose = () => go({ field: selected ? "" : field.path, item: -1, aiming: false }, { reveal: true });
  return el("li", { class: `field${selected ? " selected" : ""}${field.path.includes(".") ? " nested" : ""}`, "data-path": field.path },
    el("input", {
      type: "checkbox", "aria-label": `Tick ${field.path}`, "data-key": `tick ${field.path}`, checked: ticked.has(field.path),
      change: () => tick([field], !ticked.has(field.path)),
    }),
    el("button", { class: "summary", "aria-expanded": String(selected), "data-key": `field ${field.path}`, click: choose },
      el("span", { class: "title" }, field.kind !== "rows" && swatch(field.colour), el("b", { title: field.name.length > 24 && field.name }, field.name), kind && el("span", { class: "tag" }, kind)),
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
  /** @type {HTMLSelectElement} */
  const type = el("select", { "data-key": "type", class: "type", change: () => act({ op: "retype", path, text: type.value }) },
    ...data.state.types.map((name) => el("option", { selected: name === field.type }, name)));
  const format = textBox("format", field.format, (text) => act({ op: "retype", path, text: field.type, format: text }));
  format.placeholder = field.type === "date" ? "dmy, mdy or a language such as de" : "a language such as de, if needed";
  return el("div", { class: "controls" },
    el("label", { class: isLeaf ? "" : "untyped" }, "Name", textBox("name", field.name, (text) => act({ op: "rename", path, text }))),
    isLeaf && el("label", {}, "Type", type),
    button("", deleteSelected, { picture: "bin", class: "danger delete", "aria-label": `Delete ${path}`, title: "Delete the field (Del)" }),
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

export function deleteSelected() {
  if (selectedField()) act({ op: "delete", paths: [place.field] });
}

/**
 * Makes an input that commits on Enter or on leaving it, and reverts on Escape.
 * @param {string} key
 * @param {string} value
 * @param {(text: string) => unknown} commit
 */
function textBox(key, value, commit) {
  const input = el("input", { type: "text", class: key, value, "data-key": `${key} ${place.field}`, spellcheck: "false", autocomplete: "off" });
  input.addEventListener("blur", () => input.value !== value && !isRefilling() && commit(input.value));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.value = value;
    else if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    get(place.view === "page" ? "viewport" : "tab-template").focus();
  });
  return input;
}
