// The browser's copy of the session, and the only code that talks to the server.

/** @import {Action, Comparison, Detail, Problem, Products, Reply, State} from "./types.js" */
import { button, el, get, icon, refill, sentence } from "./dom.js";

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
 * @typedef {{reveal?: boolean, fresh?: boolean}} Cue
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

export class Refusal extends Error {
  status = 0;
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
  throw Object.assign(new Refusal(answer.error), { status: response.status });
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export const ask = async (path, body) => (await request(path, body)).json();

let queue = Promise.resolve(true);
let waiting = 0;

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
      toast({ message: sentence(error instanceof Error ? error.message : String(error)), doubt: true });
      return false;
    } finally {
      document.body.ariaBusy = String(--waiting > 0);
    }
  });
  return queue;
}

/**
 * Fetches what the current view needs beside the state, and draws it.
 * @param {State} state
 * @param {Cue} cue
 */
async function show(state, cue) {
  place.page = Math.min(place.page, state.pages.length - 1);
  const [detail, problems, comparison] = await Promise.all([
    ask(`pages/${place.page}`),
    ask(`pages/${place.page}/problems`),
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
  return refresh();
}

/** Catches up with what another tab may have done. */
export const refresh = () => inTurn(async () => {
  const state = await ask("state");
  if (JSON.stringify(state) !== JSON.stringify(data.state)) await show(state, {});
});

/**
 * Looks at something else.
 * @param {Partial<typeof place>} changes
 * @param {Cue} cue
 */
export const go = (changes, cue = {}) => inTurn(async () => {
  const { page, view } = place;
  Object.assign(place, changes);
  if (page === place.page && view === place.view) return redraw(cue);
  toast({}); // what it offered was about the place that is left
  await show(data.state, cue);
});

/**
 * Asks the server for an action.
 * @param {Action} action
 */
export const act = (action) => inTurn(async () => accept(await ask("do", { page: place.page, ...action })));

/** @param {{state: State, reply: Reply}} answer */
export async function accept({ state, reply }) {
  if (reply.field) {
    const list = state.tables.find((table) => table.path === reply.field?.split(".")[0]);
    Object.assign(place, { field: reply.field, item: -1, aiming: false, table: list?.path ?? "" });
  }
  place.line = reply.line ?? place.line;
  await show(state, { fresh: reply.fresh });
  toast(reply);
}

let fading = 0;

/**
 * Says what happened. A doubt or an offer stays until the next action.
 * @param {Reply} reply
 */
export function toast({ message, doubt, offers = [] }) {
  const box = get("toast");
  clearTimeout(fading);
  box.className = doubt ? "doubt" : "";
  if (!message) return refill(box);
  refill(box, icon(doubt ? "alert" : "tick"), el("p", {}, message),
    ...offers.map((offer) => button(offer.label, () => act(offer.action))),
    button("", () => refill(box), { picture: "close", "aria-label": "Dismiss" }));
  if (!doubt && offers.length === 0) fading = setTimeout(() => refill(box), 4000);
}
