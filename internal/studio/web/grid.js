// A grid that builds only the cells in sight, since a guess can have hundreds of
// columns and a list thousands of rows. Row -1 is the heading, and column 0 stays
// at the left edge.

import { el, get, refill } from "./dom.js";

/**
 * @typedef {object} Model
 * @property {number} rows
 * @property {number[]} widths of the columns, in pixels
 * @property {(row: number) => string} rowClass
 * @property {(row: number, column: number) => HTMLElement} cell
 * @property {(row: number, column: number) => void} choose
 */

const grid = get("grid");
const canvas = el("div", { class: "canvas" });
/** The height of a row, as in the style sheet, and how far beyond the edges cells are built. */
const [HEIGHT, MARGIN] = [29, 200];

/** @type {Model | undefined} */
let model;
/** Where each column starts, and then where the last ends. */
let lefts = [0];
/** Where the keyboard is. */
const cursor = { row: 0, column: 0 };

/** @param {Model | string} content a model, or what to say in place of one */
export function show(content) {
  model = typeof content === "string" ? undefined : content;
  if (!model) {
    grid.removeAttribute("aria-activedescendant");
    return refill(grid, el("p", { class: "empty" }, String(content)));
  }
  lefts = [0];
  for (const width of model.widths) lefts.push(lefts[lefts.length - 1] + width);
  Object.assign(canvas.style, { width: `${lefts.at(-1)}px`, height: `${(model.rows + 1) * HEIGHT}px` });
  Object.assign(grid, { ariaRowCount: model.rows + 1, ariaColCount: model.widths.length });
  if (!canvas.isConnected) refill(grid, canvas);
  draw();
}

/**
 * Puts the keyboard's cursor on a cell, and scrolls it into sight.
 * @param {number} row
 * @param {number} column
 */
export function moveTo(row, column) {
  if (!model) return;
  /** @type {(value: number, low: number, high: number) => number} */
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  row = cursor.row = clamp(row, 0, model.rows - 1);
  column = cursor.column = clamp(column, 0, model.widths.length - 1);
  grid.scrollTop = clamp(grid.scrollTop, (row + 2) * HEIGHT - grid.clientHeight, row * HEIGHT);
  if (column > 0) grid.scrollLeft = clamp(grid.scrollLeft, lefts[column + 1] - grid.clientWidth, lefts[column] - lefts[1]);
  draw();
}

function draw() {
  if (!model) return;
  const { scrollTop, scrollLeft, clientWidth, clientHeight } = grid;
  const columns = [...model.widths.keys()].filter((i) => i === 0 || (lefts[i + 1] > scrollLeft - MARGIN && lefts[i] < scrollLeft + clientWidth + MARGIN));
  const rows = [buildRow(model, -1, columns)];
  const end = Math.min((scrollTop + clientHeight + MARGIN) / HEIGHT, model.rows);
  for (let row = Math.max(Math.floor((scrollTop - MARGIN) / HEIGHT), 0); row < end; row++) rows.push(buildRow(model, row, columns));
  refill(canvas, ...rows);
  grid.setAttribute("aria-activedescendant", `cell-${cursor.row}-${cursor.column}`);
}

/**
 * @param {Model} from
 * @param {number} row
 * @param {number[]} columns
 */
function buildRow(from, row, columns) {
  const line = el("div", { role: "row", "data-key": row, "aria-rowindex": row + 2, class: row < 0 ? "head" : from.rowClass(row) });
  if (row >= 0) line.style.top = `${(row + 1) * HEIGHT}px`;
  for (const column of columns) {
    const cell = from.cell(row, column);
    const role = row < 0 ? "columnheader" : column === 0 ? "rowheader" : "gridcell";
    Object.assign(cell, { id: `cell-${row}-${column}`, role, ariaColIndex: column + 1 });
    Object.assign(cell.style, { left: `${lefts[column]}px`, width: `${from.widths[column]}px` });
    cell.classList.toggle("cursor", row === cursor.row && column === cursor.column);
    line.append(cell);
  }
  return line;
}

grid.addEventListener("click", ({ target }) => {
  const [, row, column] = /^cell-(\d+)-(\d+)$/.exec(/** @type {Element} */ (target).closest("[aria-colindex]")?.id ?? "") ?? [];
  if (row) model?.choose(Number(row), Number(column));
});
grid.addEventListener("scroll", draw);
new ResizeObserver(draw).observe(grid);

grid.addEventListener("keydown", (event) => {
  const screen = Math.floor(grid.clientHeight / HEIGHT) - 1;
  const move = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
    PageUp: [-screen, 0], PageDown: [screen, 0], Home: [0, -Infinity], End: [0, Infinity],
  }[event.key];
  if (move) moveTo(cursor.row + move[0], cursor.column + move[1]);
  else if (event.key === "Enter") model?.choose(cursor.row, cursor.column);
  else return;
  event.preventDefault();
});
