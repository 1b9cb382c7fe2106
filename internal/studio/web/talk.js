// What the studio tells the user, and what it asks.

/** @import {Action, Change, Offer, Reply} from "./types.js" */
import { button, count, el, focusStage, get, icon, refill } from "./dom.js";

export const handlers = {
  /** @type {(action: Action) => void} */
  take() {},
  /** @type {(change: Change) => void} */
  visit() {},
  /** @type {(page: number) => string} */
  label: () => "",
};

const box = get("toast");
const dialog = /** @type {HTMLDialogElement} */ (get("question"));

// Leaving a name that is being typed would rename the field, and so withdraw the offers.
box.addEventListener("mousedown", (event) => event.target instanceof Element && event.target.closest("button") && event.preventDefault());

/**
 * Says what happened. It stays until there is something else to say.
 * @param {Reply} reply
 */
export function toast(reply) {
  const { message, doubt, offers = [], total = 0 } = reply;
  box.className = doubt ? "doubt" : "";
  if (!message) return refill(box);
  refill(box, icon(doubt ? "alert" : "tick"), el("p", {}, message),
    total > 0 && button("Show", () => open("What changed", reply, "Close"), { title: "List the cells that changed" }),
    ...offers.map((offer) => button(offer.label, () => handlers.take(offer.action))),
    button("", () => toast({}), { picture: "close", class: "quiet", "aria-label": "Dismiss" }));
}

/**
 * Lets the user choose before anything is changed.
 * @param {Reply} question
 */
export function inquire(question) {
  toast({});
  open("Nothing has changed yet", question, "Cancel");
}

/**
 * @param {string} title
 * @param {Reply} content
 * @param {string} way the label of the way out
 */
function open(title, { message, changes = [], total = 0, offers = [] }, way) {
  /** @param {Offer} offer */
  const choice = ({ label, action }) => button(label, () => {
    dialog.close();
    handlers.take(action);
  });
  refill(dialog, el("h2", { id: "question-title" }, title), el("p", { id: "question-text" }, message),
    changes.length > 0 && el("div", { class: "changes" }, el("table", {},
      el("thead", {}, el("tr", {}, ...["Page", "Field", "Before", "After"].map((name) => el("th", {}, name)))),
      el("tbody", {}, ...changes.map(changeRow)))),
    total > changes.length && el("p", { class: "muted" }, `And ${count(total - changes.length, "more cell")}.`),
    el("div", { class: "buttons" }, ...offers.map(choice), button(way, () => dialog.close(), { id: "way-out", class: "primary" })));
  dialog.showModal();
  // An Enter that was meant for something else must not answer the question.
  get("way-out").focus();
}

/** @param {Change} change */
function changeRow(change) {
  const visit = () => {
    dialog.close();
    handlers.visit(change);
  };
  /** @param {string} text */
  const value = (text) => el("td", { class: text ? "" : "muted" }, text || "–");
  const page = handlers.label(change.page) + (change.item < 0 ? "" : ` #${change.item + 1}`);
  return el("tr", {}, el("td", {}, el("button", { class: "link", click: visit }, page)), el("td", {}, change.path), value(change.was), value(change.now));
}

// A browser gives the focus back, unless its holder has gone in the meantime.
for (const each of document.querySelectorAll("dialog")) {
  each.addEventListener("close", () => {
    if (document.activeElement === document.body || each.contains(document.activeElement)) focusStage();
  });
}
