// Choosing a field without a click on it: one of the pages' lists, or a value of their data.

/** @import {Choice, Choices} from "./types.js" */
import { count, el, get, refill, sentence } from "./dom.js";
import { act, ask, place } from "./store.js";

const dialog = /** @type {HTMLDialogElement} */ (get("choose-dialog"));
const query = /** @type {HTMLInputElement} */ (get("choose-query"));
const list = get("choices");

const KINDS = {
  lists: {
    title: "Choose a list", none: "No list was found. Click two of its items to make one.",
    address: () => "lists",
  },
  data: {
    title: "Choose a value of the page's data", none: "Nothing like that is in the page's scripts, meta tags or microdata.",
    address: () => `pages/${place.page}/data?q=${encodeURIComponent(query.value)}`,
  },
};

let kind = KINDS.lists;
/** Counts the requests, of which only the last is shown. */
let asked = 0;

/** @param {keyof typeof KINDS} name */
export function choose(name) {
  kind = KINDS[name];
  get("choose-title").textContent = kind.title;
  Object.assign(query, { hidden: name === "lists", value: "" });
  refill(list, el("li", { class: "empty" }, "Looking…"));
  dialog.showModal();
  fill();
}

async function fill() {
  const own = ++asked;
  /** @type {Choices & {error?: string}} */
  const { choices = [], total = 0, error } = await ask(kind.address()).catch(({ message }) => ({ error: sentence(message) }));
  if (own !== asked || !dialog.open) return;
  refill(list, ...choices.map(entry), choices.length === 0 && el("li", { class: "empty" }, error ?? kind.none),
    total > choices.length && el("li", { class: "empty" }, `Type a word to find ${count(total - choices.length, "more value")}.`));
  if (query.hidden) list.querySelector("button")?.focus();
}

/** @param {Choice} choice */
function entry({ title, size, sample, action }) {
  const click = () => {
    dialog.close();
    act(action);
  };
  return el("li", {}, el("button", { click }, el("b", {}, title), el("span", { class: "muted" }, size), el("span", { class: "sample" }, sample)));
}

query.addEventListener("input", fill);
dialog.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const stops = [query, ...list.querySelectorAll("button")];
  stops[stops.findIndex((stop) => stop === document.activeElement) + by]?.focus();
});
