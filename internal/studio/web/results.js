// The live table: all pages by all fields, or all items of one list.

/** @import {Cell, Row, Table} from "./types.js" */
import { button, count, el, get, icon, refill, scrollToSee } from "./dom.js";
import { swatch } from "./fields.js";
import * as grid from "./grid.js";
import { productColour } from "./products.js";
import { data, go, onChange, place, redraw } from "./store.js";

export function currentTable() {
  if (place.view === "products") return data.products?.table;
  const { tables } = data.state;
  // Where a list is all that there is, its items are the results.
  const usual = tables[0].columns.length === 1 ? tables.at(-1) : tables[0];
  return tables.find((table) => table.path === place.table) ?? usual;
}

/**
 * Cuts a long name in the middle, since names under one heading differ at the end.
 * @param {string} name
 */
function abridge(name) {
  const letters = [...name];
  return letters.length > 24 ? `${letters.slice(0, 11).join("")}…${letters.slice(-11).join("")}` : name;
}

/** The selection that the grid last scrolled to. */
let followed = "";
/** @type {string | undefined} */
let shownTable;
/** By path, the page and item of each. @type {Map<string, Set<string>>} */
let changedCells = new Map();

onChange((cue) => {
  const changed = Object.entries(place.view === "products" ? {} : data.state.changed);
  changedCells = new Map(changed.map(([path, cells]) => [path, new Set(cells.map((cell) => cell.join(" ")))]));
  const table = currentTable();
  const tables = place.view !== "products" ? data.state.tables : table ? [table] : [];
  refill(get("tables"), ...tables.map((choice) => el("button", {
    role: "tab", "aria-selected": String(choice === table), tabindex: choice === table ? 0 : -1, "aria-controls": "grid",
    "data-key": `table ${choice.path}`, title: choice.path, click: () => go({ table: choice.path }),
  }, el("span", { class: "name" }, abridge(choice.path) || "Pages"), el("span", { class: "muted" }, choice.total.toLocaleString("en")))));
  if (shownTable !== table?.path) scrollToSee(get("tables").querySelector("[aria-selected=true]"));
  shownTable = table?.path;
  refill(get("summary"), table && table.rows.length < table.total && el("span", { class: "muted" }, "Showing the first rows of each page"),
    ...(place.view === "products" || !table ? [] : summary(table)));
  if (!table || table.columns.length === 0 || table.rows.length === 0) {
    return grid.show(!table ? "" : place.view === "products" ? "No products were found on these pages."
      : table.path ? `No page has an item of ${table.path}.` : "Each field becomes a column here, with a row for each page.");
  }
  const [row, column] = selection(table);
  grid.show(model(table, row, column));
  const now = `${table.path} ${row} ${column}`;
  if (row >= 0 && (cue.reveal || now !== followed)) grid.moveTo(row, column);
  followed = now;
});

/**
 * Returns the selected row, or -1, and the selected column of the grid.
 * @param {Table} table
 */
function selection({ rows, columns }) {
  return [
    rows.findIndex(({ page, item }) => page === place.page && (item < 0 || item === Math.max(place.item, 0))),
    columns.findIndex(({ path }) => path === place.field || place.field.startsWith(`${path}.`)) + 1,
  ];
}

/**
 * Counts the gaps of the table that is shown.
 * @param {Table} table
 */
function summary(table) {
  const { pages, fields, sampled } = data.state;
  const failed = pages.filter((page) => page.failed).length;
  const gaps = table.rows.reduce((sum, row) => sum + (hasFailed(row) ? 0 : row.cells.filter((cell) => cell === null).length), 0);
  const changed = table.rows.reduce((sum, row) => sum + table.columns.filter((_, i) => hasChanged(table, row, i + 1)).length, 0);
  const title = "Show the next one";
  return [
    changed > 0 && button(`${changed.toLocaleString("en")} changed`, () => selectNext(table, (row, column) => hasChanged(table, row, column)), { class: "pill news", title }),
    sampled && el("span", { class: "muted" }, `Showing ${count(pages.length, "page")}; exports read all the inputs`),
    failed > 0 && button(`${count(failed, "page")} failed`, () => selectNext(data.state.tables[0], (row, column) => hasFailed(row) && column === 0), { class: "pill bad", title }),
    gaps > 0 && button(count(gaps, "gap"), () => selectNext(table, (row, column) => !hasFailed(row) && row.cells[column - 1] === null), { class: "pill warning", title }),
    fields.length > 0 && failed + gaps === 0 && table.rows.length > 0 && el("span", { class: "pill good" }, icon("tick"), "No gaps"),
  ];
}

/** @param {Row} row */
const hasFailed = (row) => row.item < 0 && data.state.pages[row.page].failed;

/**
 * Reports whether the last step changed a cell.
 * @param {Table} table
 * @param {Row} row
 * @param {number} column of the grid
 */
const hasChanged = (table, row, column) => changedCells.get(table.columns[column - 1]?.path)?.has(`${row.page} ${row.item}`) ?? false;

/**
 * Selects the next cell of a kind.
 * @param {Table} table
 * @param {(row: Row, column: number) => boolean} wanted
 */
function selectNext(table, wanted) {
  const [row, column] = selection(table);
  const width = table.columns.length + 1;
  const size = width * table.rows.length;
  for (let step = 1; step <= size; step++) {
    const at = (row * width + column + step) % size;
    if (wanted(table.rows[Math.floor(at / width)], at % width)) return choose(table, Math.floor(at / width), at % width);
  }
}

/**
 * Shows a cell's value on its page.
 * @param {Table} table
 * @param {number} row
 * @param {number} column
 */
function choose(table, row, column) {
  const { page, item } = table.rows[row];
  const where = place.view === "products" ? {} : { view: "page", table: table.path };
  go({ ...where, page, item, field: table.columns[column - 1]?.path ?? "", aiming: false }, { reveal: true });
}

/**
 * @param {Table} table
 * @param {number} selectedRow
 * @param {number} selectedColumn
 * @returns {grid.Model}
 */
function model(table, selectedRow, selectedColumn) {
  return {
    rows: table.rows.length,
    widths: widths(table),
    rowClass: (row) => `${row === selectedRow ? "current" : ""} ${hasFailed(table.rows[row]) ? "failed" : ""}`,
    cell(row, column) {
      const cell = row < 0 ? heading(table.columns[column - 1]) : body(table.rows[row], column);
      if (row >= 0 && row === selectedRow && column === selectedColumn) cell.ariaSelected = "true";
      if (row >= 0 && hasChanged(table, table.rows[row], column)) cell.classList.add("changed");
      return cell;
    },
    choose: (row, column) => choose(table, row, column),
  };
}

/** The cells that an action leaves alone are not measured again. @type {WeakMap<object, number>} */
const sizes = new WeakMap();

/**
 * Estimates the columns' widths from the lengths of their texts.
 * @param {Table} table
 */
function widths({ columns, rows }) {
  /** @type {(text: string) => number} */
  const size = (text) => text.length * 6.4 + text.replace(/[a-z .,]/g, "").length * 2.2;
  /** @type {(all: number[]) => number} */
  const pixels = (all) => Math.ceil(Math.max(...all)) + 30;
  const first = Math.min(pixels(rows.map((row) => size(data.state.pages[row.page].label) + (row.item < 0 ? 22 : 30))), 240);
  /** @type {(cell: Cell) => number} */
  const cellSize = (cell) => {
    if (!cell) return size("No match ");
    if (!sizes.has(cell)) sizes.set(cell, size(cell.text.slice(0, 120)) + (cell.count ? 30 : 0));
    return sizes.get(cell) ?? 0;
  };
  const whole = columns.map(({ name }, i) => pixels([size(name) + 26, ...rows.map(({ cells }) => cellSize(cells[i]))]));
  // Long texts get what room is left, and no less than this.
  let most = 270;
  const room = get("grid").clientWidth;
  while (most < room && whole.reduce((sum, width) => sum + Math.min(width, most + 10), first) <= room) most += 10;
  return [first, ...whole.map((width) => Math.min(width, most))];
}

/** @param {Table["columns"][number] | undefined} column */
function heading(column) {
  if (!column) return el("div", {}, "Page");
  const field = data.state.fields.find(({ path, kind }) => path === column.path && kind !== "rows");
  const colour = place.view === "products" ? productColour(column.path) : field?.colour ?? -1;
  return el("div", { title: column.name }, colour >= 0 && swatch(colour), column.name);
}

/**
 * @param {Row} row
 * @param {number} column
 */
function body(row, column) {
  if (column === 0) {
    const { source, label } = data.state.pages[row.page];
    return el("div", { title: source }, hasFailed(row) && icon("alert"), label, row.item >= 0 && el("span", { class: "muted" }, ` #${row.item + 1}`));
  }
  const cell = row.cells[column - 1];
  // Most products have no list price or brand, and nothing is wrong with that.
  if (!cell && place.view === "products") return el("div", { class: "muted" }, "–");
  if (!cell) return el("div", { class: "gap" }, !hasFailed(row) ? "missing" : column === 1 ? "no match" : "–");
  return el("div", { title: cell.text }, cell.count ? el("span", { class: "tag" }, String(cell.count)) : null, cell.text);
}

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
