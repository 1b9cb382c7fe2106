// The browser's copy of the session, and the only code that talks to the server.

/** @import {Action, Comparison, Detail, Moves, Problem, Products, Reply, State} from "./types.js" */
import { sentence } from "./dom.js";
import { inquire, toast } from "./talk.js";

/** What the user is looking at. It outlives a reload, as the session itself does. */
export const place = {
  view: "page",
  page: 0,
  /** The selected field, and the item of it. */
  field: "",
  item: -1,
  /** The next click is the selected field's value. */
  aiming: false,
  /** The list whose table is shown, "" for the table of pages, or null before any choice. */
  table: /** @type {string | null} */ (null),
  /** The selected line of the comparison. */
  line: -1,
  resultsHeight: 30,
};

/** What the server has said. Nothing is drawn before state and detail are there. */
export const data = /** @type {{state: State, detail: Detail, problems: Problem[], comparison?: Comparison, products?: Products}} */ ({});

/**
 * What a redraw should draw attention to: the selection, or a new field's name.
 * It also learns which fields have moved.
 * @typedef {{reveal?: boolean, fresh?: boolean, moved?: Moves}} Cue
 */

/** @type {((cue: Cue) => void)[]} */
const views = [];

/** @param {(cue: Cue) => void} draw */
export const onChange = (draw) => views.push(draw);

/**
 * Registers what decides which views are shown, before any of them draws.
 * @param {() => void} draw
 */
export const onChangeFirst = (draw) => views.unshift(draw);

/** @param {Cue} cue */
export function redraw(cue = {}) {
  sessionStorage.setItem("place", JSON.stringify({ ...place, aiming: false }));
  for (const draw of views) draw(cue);
}

/** The server's no. With offers it is a question. */
export class Refusal extends Error {
  /** @type {Reply} */
  reply = {};
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && post).catch(() => {
    throw new Error("the studio does not answer: it has been stopped");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Refusal(answer.error), { reply: { ...answer, message: answer.error } });
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export const ask = async (path, body) => (await request(path, body)).json();

let queue = Promise.resolve(true);
let waiting = 0;
let failures = 0;

/**
 * Runs work after all earlier work, so that answers cannot overtake each other.
 * @param {() => Promise<unknown>} work
 * @returns {Promise<boolean>} whether it succeeded; a failure has been shown
 */
export function inTurn(work) {
  document.body.ariaBusy = String(++waiting > 0);
  queue = queue.then(async () => {
    try {
      await work();
      return true;
    } catch (error) {
      failures++;
      if (error instanceof Refusal && error.reply.offers) inquire(error.reply);
      else toast({ message: sentence(error instanceof Error ? error.message : String(error)), doubt: true });
      return false;
    } finally {
      document.body.ariaBusy = String(--waiting > 0);
    }
  });
  return queue;
}

/**
 * Is inTurn for work that counts on the work before it, and is dropped if that fails.
 * @param {() => Promise<unknown>} work
 */
export async function afterSuccess(work) {
  const known = failures;
  let isDropped = false;
  return (await inTurn(async () => (isDropped = failures > known) || work())) && !isDropped;
}

/** All renamings so far. @type {Moves[]} */
const renamings = [];

/**
 * @param {string} path
 * @param {Moves} moves
 */
export function follow(path, moves) {
  const from = Object.keys(moves).find((old) => path === old || path.startsWith(`${old}.`));
  return from ? moves[from] + path.slice(from.length) : path;
}

/**
 * Returns what tells a path's later name: a button that is pressed while a name
 * is typed has its turn after the renaming.
 * @returns {(path: string) => string}
 */
function follower() {
  const known = renamings.length;
  return (path) => renamings.slice(known).reduce(follow, path);
}

/** Returns why the page fails, or lacks the selected field. */
const askProblems = () => ask(`pages/${place.page}/problems?field=${encodeURIComponent(place.field)}`);

/**
 * Fetches what the current view needs beside the state, and draws it.
 * @param {State} state
 * @param {Cue} cue
 */
async function show(state, cue) {
  place.page = Math.min(place.page, state.pages.length - 1);
  const [detail, problems, comparison] = await Promise.all([
    ask(`pages/${place.page}`),
    askProblems(),
    place.view === "diff" ? ask("comparison") : undefined,
  ]);
  Object.assign(data, { state, detail, problems, comparison });
  if (place.view !== "products" && !selectedField()) Object.assign(place, { field: "", aiming: false });
  redraw(cue);
  if (place.view === "products" && !data.products) {
    data.products = await ask("products");
    redraw(cue);
  }
}

export const selectedField = () => data.state.fields.find((field) => field.path === place.field);

export const isBroken = () => data.state.diagnostics.some((diagnostic) => diagnostic.error);

export function start() {
  Object.assign(place, JSON.parse(sessionStorage.getItem("place") ?? "{}"));
  return inTurn(async () => show(await ask("state"), {}));
}

/** Catches up with what another window, or another program, has done. */
async function catchUp() {
  const pulse = await ask("pulse");
  if (Object.entries(pulse).some(([key, value]) => Reflect.get(data.state, key) !== value)) await show(await ask("state"), {});
}

export const refresh = () => inTurn(catchUp);

/**
 * Looks at something else.
 * @param {Partial<typeof place>} changes
 * @param {Cue} cue
 */
export function go(changes, cue = {}) {
  const renamed = follower();
  return inTurn(async () => {
    const { page, view, field } = place;
    Object.assign(place, changes, changes.field && { field: renamed(changes.field) });
    if (page !== place.page || view !== place.view) return show(data.state, cue);
    if (field !== place.field && data.detail.values[place.field] === null) data.problems = await askProblems();
    redraw(cue);
  });
}

/**
 * Asks the server for an action. It is meant for the state on show, unless it names another.
 * @param {Action} action
 * @returns {Promise<{state: State, reply: Reply}>}
 */
export async function send(action) {
  const has = data.state.tables[0].columns.map((column) => column.version);
  try {
    const answer = await ask("do", { page: place.page, revision: data.state.revision, ...action, has });
    fillIn(answer.state);
    return answer;
  } catch (error) {
    if (error instanceof Refusal && error.reply.offers) await catchUp();
    throw error;
  }
}

/**
 * Puts in the cells that the server left out, since they are on show already.
 * @param {State} state
 */
function fillIn({ tables: [pages, ...lists] }) {
  const [old, ...oldLists] = data.state.tables;
  const places = new Map(old.columns.map(({ path }, i) => [path, i]));
  pages.rows.forEach((row, page) => {
    const sent = row.cells.reverse();
    row.cells = pages.columns.map(({ path, kept }) => (kept ? old.rows[page].cells[places.get(path) ?? -1] : sent.pop()) ?? null);
  });
  for (const list of lists) if (list.kept) Object.assign(list, oldLists.find(({ path }) => path === list.path));
}

/**
 * Sends an action in its turn, and shows what comes of it.
 * @param {Action} action
 */
export function act(action) {
  const renamed = follower();
  return afterSuccess(async () => accept(await send({ ...action, path: action.path && renamed(action.path), paths: action.paths?.map(renamed) })));
}

/** @param {{state: State, reply: Reply}} answer */
export async function accept({ state, reply }) {
  const { moved, field, fresh } = reply;
  if (moved) {
    renamings.push(moved);
    Object.assign(place, { field: follow(place.field, moved), table: place.table && follow(place.table, moved) });
  }
  if (field) {
    const list = state.tables.find((table) => table.path === field.split(".")[0]);
    Object.assign(place, { field, item: -1, aiming: false, table: list?.path ?? "" });
  }
  place.line = reply.line ?? place.line;
  await show(state, { fresh, moved });
  toast(reply);
}
