// The difference view: two pages merged, and the controls of the selected section.

/** @import {Action, Comparison, Section} from "./types.js" */
import { button, count, el, get, icon, refill, scrollToSee, speak } from "./dom.js";
import { swatch } from "./fields.js";
import { listPages } from "./page.js";
import { act, data, go, onChange, place, redraw } from "./store.js";

const lines = get("lines");
const panel = get("section");
const choosers = /** @type {HTMLSelectElement[]} */ ([get("page-a"), get("page-b")]);

/** Lines left in sight on each side of a fold, and the longest section shown whole. */
const [CONTEXT, LONGEST_SECTION] = [3, 40];

/** The lines of folds that have been opened. @type {Set<number>} */
const unfolded = new Set();
/** Text typed for a section and not yet applied, by its first line. @type {Map<number, string>} */
const typed = new Map(JSON.parse(sessionStorage.getItem("sections") ?? "[]"));
const keepTyped = () => sessionStorage.setItem("sections", JSON.stringify([...typed]));
/** @type {Comparison | undefined} */
let drawn;

const selectedSection = () => data.comparison?.sections.find(({ from, to }) => from <= place.line && place.line < to);

for (const chooser of choosers) {
  chooser.addEventListener("change", () => {
    unfolded.clear();
    typed.clear();
    keepTyped();
    place.line = -1;
    act({ op: "compare", page: Number(choosers[0].value), other: Number(choosers[1].value) });
  });
}

/**
 * Moves to the next or previous section that a reader of the page would notice.
 * @param {number} by
 */
export function stepSection(by) {
  const from = selectedSection()?.from ?? place.line;
  const readable = data.comparison?.sections.filter((section) => section.readable) ?? [];
  const next = by > 0 ? readable.find((section) => section.from > from) : readable.findLast((section) => section.from < from);
  if (next) go({ line: next.from }, { reveal: true });
}

get("previous-section").addEventListener("click", () => stepSection(-1));
get("next-section").addEventListener("click", () => stepSection(1));

/** @param {Element | null | undefined} row */
function select(row) {
  if (!(row instanceof HTMLElement)) return;
  speak(row.textContent ?? "");
  go({ line: Number(row.dataset.line) }, { reveal: true });
}

lines.addEventListener("click", ({ target }) => target instanceof Element && select(target.closest(".section .line")));
lines.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.target !== lines || (!by && event.key !== "Enter")) return;
  event.preventDefault();
  if (!by) return panel.querySelector("textarea")?.focus();
  const rows = [...lines.querySelectorAll(".section .line")];
  select(rows[rows.findIndex((row) => row.matches(".cursor")) + by]);
});

onChange((cue) => {
  const { comparison } = data;
  if (place.view !== "diff" || !comparison) return;
  listPages(choosers[0], comparison.a);
  listPages(choosers[1], comparison.b);
  const used = comparison.sections.filter((section) => section.used).length;
  get("section-count").textContent = count(comparison.sections.length, "section") + (used ? `, ${used} in the template` : "");
  if (comparison !== drawn) refill(lines, ...build(comparison));
  drawn = comparison;

  for (const old of lines.querySelectorAll(".selected, .cursor")) old.classList.remove("selected", "cursor");
  const section = selectedSection();
  const row = section && lines.querySelector(`[data-line="${place.line}"]`);
  row?.classList.add("cursor");
  row?.parentElement?.classList.add("selected");
  for (const target of cue.reveal ? [row?.parentElement, row] : []) scrollToSee(target);
  refill(panel, el("div", { class: "bar" }, el("h2", { class: "grow" }, section ? `Section ${comparison.sections.indexOf(section) + 1}` : "Section"),
    section?.used && el("span", { class: "pill good" }, icon("tick"), "In the template")),
  el("div", { class: "body" }, ...(section ? controls(section) : [el("div", { class: "empty" }, el("b", {}, "Select a highlighted section"),
    el("p", {}, "Where two pages differ is usually where their data is. A section can be resized, split and added to the template."))])));
});

/** @param {Comparison} comparison */
function build(comparison) {
  if (comparison.sections.length === 0) {
    return [el("p", { class: "empty" }, data.state.pages.length > 1 ? "These two pages do not differ. Choose others above." : "A comparison needs two pages.")];
  }
  const parts = [];
  let at = 0;
  for (const section of comparison.sections) {
    const { from, to } = section;
    parts.push(...run(comparison, at, from, 2 * CONTEXT + 2), el("div", { class: section.used ? "section used" : "section" }, ...run(comparison, from, to, LONGEST_SECTION)));
    at = to;
  }
  return [...parts, ...run(comparison, at, comparison.lines.length, 2 * CONTEXT + 2)];
}

/**
 * Builds a run of lines, with its middle folded if it is long.
 * @param {Comparison} comparison
 * @param {number} from
 * @param {number} to
 * @param {number} longest
 */
function run(comparison, from, to, longest) {
  /** @type {(start: number, end: number) => HTMLElement[]} */
  const range = (start, end) => Array.from({ length: end - start }, (_, i) => buildLine(comparison, start + i));
  const [start, end] = [from + CONTEXT, to - CONTEXT];
  if (to - from <= longest || unfolded.has((start + end) >> 1)) return range(from, to);
  const unfold = () => {
    for (let i = from; i < to; i++) unfolded.add(i);
    drawn = undefined;
    redraw();
    lines.focus();
  };
  const label = count(end - start, comparison.signs.slice(start, end).trim() ? "more line" : "equal line");
  return [...range(from, start), button(label, unfold, { class: "fold", picture: "down" }), ...range(end, to)];
}

/**
 * @param {Comparison} comparison
 * @param {number} i
 */
function buildLine(comparison, i) {
  const { text, tag, field } = comparison.lines[i];
  const sign = comparison.signs[i];
  const colour = data.state.fields.find(({ path }) => path === field)?.colour ?? 0;
  return el("div", { class: `line ${{ "-": "removed", "+": "added" }[sign] ?? ""}`, "data-line": i },
    el("span", { class: "sign" }, sign === "-" ? "−" : sign), el("span", { class: tag ? "text literal" : "text" }, text),
    field && el("span", { class: "owner" }, swatch(colour), field));
}

/** @param {Section} section */
function controls(section) {
  /**
   * Text that is typed and not yet applied follows its section through a change.
   * @param {Action} action
   */
  const change = async (action) => {
    if (!(await act({ line: place.line, ...action }))) return;
    const [text, now] = [typed.get(section.from), action.op === "split" ? section : selectedSection()];
    typed.delete(section.from);
    if (text !== undefined && now && action.op !== "section") typed.set(now.from, text);
    keepTyped();
    redraw({ reveal: true });
    const box = panel.querySelector("textarea");
    if (box) box.value = box.defaultValue;
  };
  /** @type {(title: string, edge: string, outward: number) => HTMLElement} */
  const edge = (title, name, outward) => el("div", { class: "edge", role: "group", "aria-label": title }, el("span", { class: "grow" }, title),
    ...[outward, -outward].map((by) => {
      const label = by === outward ? "Extend" : "Shrink";
      const id = `${label.toLowerCase()}-${name}`;
      const disabled = by !== outward && section.to - section.from === 1;
      return button(label, () => change({ op: "move", edge: name, by }), { id, "data-key": id, picture: by < 0 ? "up" : "down", disabled });
    }));
  const apply = () => change({ op: "section", text: typed.get(section.from) ?? section.text });
  const text = el("textarea", {
    id: "section-text", rows: 5, spellcheck: "false", "data-key": `text ${section.from}`,
    input: ({ target }) => typed.set(section.from, target.value) && keepTyped(),
    keydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && apply(),
  }, typed.get(section.from) ?? section.text);
  const cannotSplit = place.line === section.from;
  return [
    el("label", {}, "Template text", text),
    el("div", { class: "buttons" },
      button(section.used ? "Apply" : "Add to the template", apply, { id: "use-section", "data-key": "use", class: "primary", title: "Ctrl+Enter" }),
      section.used && button("Default text", () => change({ op: "section" }), { id: "reset-section" }),
      section.used && button("Take out", () => change({ op: "unuse" }), { id: "unuse-section", class: "danger" })),
    el("hr"),
    edge("Top edge", "start", -1),
    edge("Bottom edge", "end", 1),
    el("div", { class: "edge" }, el("span", { class: cannotSplit ? "grow muted" : "grow" }, cannotSplit ? "Select a later line to split at" : "Above the selected line"),
      button("Split", () => change({ op: "split" }), { id: "split", disabled: cannotSplit })),
  ];
}
