// The live table: all pages by all fields, or all items of one list.

/** @import {Cell, Row, Table} from "./types.js" */
import { button, count, el, get, icon, refill } from "./dom.js";
import { swatch } from "./fields.js";
import { productColour } from "./products.js";
import { data, go, onChange, place, redraw } from "./store.js";

const grid = get("grid");

/** The table in the grid, which is rebuilt only when its data changes. @type {Table | undefined} */
let drawn;

function currentTable() {
  if (place.view === "products") return data.products?.table;
  const { tables } = data.state;
  // Where a list is all that there is, its items are the results.
  const usual = tables[0].columns.length === 1 ? tables.at(-1) : tables[0];
  return tables.find((table) => table.path === place.table) ?? usual;
}

onChange((cue) => {
  const table = currentTable();
  const tables = place.view !== "products" ? data.state.tables : table ? [table] : [];
  refill(get("tables"), ...tables.map((choice) => el("button", {
    role: "tab", "aria-selected": String(choice === table), tabindex: choice === table ? 0 : -1, "aria-controls": "grid",
    "data-key": `table ${choice.path}`, click: () => go({ table: choice.path }),
  }, choice.path || "Pages", el("span", { class: "muted" }, choice.total.toLocaleString("en")))));
  refill(get("summary"), ...(place.view === "products" ? [] : summary()));
  if (table !== drawn) refill(grid, table && build(table));
  drawn = table;
  highlight(cue.reveal || cue.fresh);
});

function summary() {
  const { pages, fields, sampled } = data.state;
  const failed = pages.filter((page) => page.failed).length;
  const gaps = pages.reduce((sum, page) => sum + (page.failed ? 0 : page.gaps), 0);
  return [
    sampled && el("span", { class: "muted" }, `Showing ${count(pages.length, "page")}; exports read all the inputs`),
    failed > 0 && button(`${count(failed, "page")} failed`, () => nextOf("tr.failed th"), { class: "pill bad", title: "Show the next one" }),
    gaps > 0 && button(count(gaps, "gap"), () => nextOf("tr:not(.failed) td.gap"), { class: "pill warning", title: "Show the next one" }),
    fields.length > 0 && failed + gaps === 0 && el("span", { class: "pill good" }, icon("tick"), "No gaps"),
  ];
}

/**
 * Selects the next cell of a kind in the table of pages.
 * @param {string} selector
 */
async function nextOf(selector) {
  await go({ table: "" });
  const cells = [...grid.querySelectorAll(selector)];
  const next = cells[(cells.findIndex((cell) => cell.ariaSelected === "true") + 1) % cells.length];
  if (next instanceof HTMLTableCellElement) choose(next);
}

/** @param {string} path */
function swatchOf(path) {
  if (place.view === "products") return productColour(path) >= 0 && swatch(productColour(path));
  const field = data.state.fields.find((candidate) => candidate.path === path);
  return field && field.kind !== "rows" && swatch(field.colour);
}

/** @param {Table} table */
function build(table) {
  if (table.columns.length === 0 || table.rows.length === 0) {
    const what = place.view === "products" ? "No products were found on these pages." : "Each field becomes a column here, with a row for each page.";
    return el("p", { class: "empty" }, what);
  }
  const left = table.total - table.rows.length;
  return el("table", { role: "grid", "aria-label": table.path || "Pages" },
    left > 0 && el("caption", {}, `The first rows of each page are shown. Exports have the other ${count(left, "row")} too.`),
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Page"),
      ...table.columns.map((column) => el("th", { scope: "col" }, swatchOf(column.path), column.name)))),
    el("tbody", {}, ...table.rows.map(buildRow)));
}

/**
 * @param {Row} row
 * @param {number} index
 */
function buildRow(row, index) {
  const page = data.state.pages[row.page];
  const failed = page.failed && row.item < 0;
  return el("tr", { class: failed && "failed" },
    el("th", { scope: "row", title: page.source, tabindex: -1, "data-key": `${index}` }, failed && icon("alert"), page.label,
      row.item >= 0 && el("span", { class: "muted" }, ` #${row.item + 1}`)),
    ...row.cells.map((cell, column) => buildCell(cell, `${index} ${column}`, failed)));
}

/**
 * @param {Cell} cell
 * @param {string} key
 * @param {boolean} failed
 */
function buildCell(cell, key, failed) {
  const common = { tabindex: -1, "data-key": key };
  if (!cell) return el("td", { ...common, class: "gap" }, failed ? "no match" : "missing");
  return el("td", { ...common, title: cell.text.length > 30 && cell.text }, cell.count ? el("span", { class: "tag" }, String(cell.count)) : null, cell.text);
}

/** @param {boolean} [scroll] */
function highlight(scroll) {
  const rows = grid.querySelector("tbody")?.rows;
  if (!drawn || !rows) return;
  for (const old of grid.querySelectorAll('[tabindex="0"], .current')) {
    old.classList.remove("current");
    old.removeAttribute("aria-selected");
    if (old instanceof HTMLTableCellElement) old.tabIndex = -1;
  }
  const row = rows[drawn.rows.findIndex(({ page, item }) => page === place.page && (item < 0 || item === Math.max(place.item, 0)))];
  const column = drawn.columns.findIndex(({ path }) => path === place.field || place.field.startsWith(`${path}.`));
  const cell = (row ?? rows[0]).cells[column + 1];
  cell.tabIndex = 0;
  if (!row) return;
  row.classList.add("current");
  cell.ariaSelected = "true";
  if (scroll) cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/**
 * Shows a cell's value on its page.
 * @param {HTMLTableCellElement} cell
 */
function choose(cell) {
  const row = drawn?.rows[/** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex];
  if (!row) return;
  const field = drawn?.columns[cell.cellIndex - 1]?.path ?? "";
  go({ view: place.view === "products" ? place.view : "page", page: row.page, item: row.item, field, aiming: false }, { reveal: true });
}

/** @param {Event} event */
function cellOf({ target }) {
  const cell = target instanceof Element && target.closest("tbody :is(td, th)");
  return cell instanceof HTMLTableCellElement ? cell : null;
}

grid.addEventListener("click", (event) => {
  const cell = cellOf(event);
  if (cell) choose(cell);
});

grid.addEventListener("keydown", (event) => {
  const cell = cellOf(event);
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (cell && event.key === "Enter") choose(cell);
  if (!cell || !move) return;
  event.preventDefault();
  const { sectionRowIndex } = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  grid.querySelector("tbody")?.rows[sectionRowIndex + move[0]]?.cells[cell.cellIndex + move[1]]?.focus();
});

const splitter = get("splitter");

/** @param {number} percent */
function resize(percent) {
  place.resultsHeight = Math.round(Math.min(Math.max(percent, 6), 75) * 10) / 10;
  splitter.ariaValueNow = String(Math.round(place.resultsHeight));
  document.body.style.setProperty("--results", `${place.resultsHeight}vh`);
}

onChange(() => resize(place.resultsHeight));
splitter.addEventListener("pointerdown", (event) => splitter.setPointerCapture(event.pointerId));
splitter.addEventListener("pointerup", () => redraw());
splitter.addEventListener("pointermove", (event) => {
  if (splitter.hasPointerCapture(event.pointerId)) resize(100 - (100 * event.clientY) / innerHeight);
});
splitter.addEventListener("keydown", (event) => resize(place.resultsHeight + ({ ArrowUp: 5, ArrowDown: -5 }[event.key] ?? 0)));
