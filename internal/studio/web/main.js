// The frame around the views: tabs, history and keys.

import { stepSection } from "./differences.js";
import { get, icon, isTextBox } from "./dom.js";
import { flush, isAhead, recover, settle } from "./editor.js";
import { deleteChosen, focusName, unfinished } from "./fields.js";
import { save } from "./files.js";
import * as frame from "./frame.js";
import "./onward.js";
import { aim, turnPage } from "./page.js";
import { act, data, go, isBroken, onChangeFirst, place, refresh, selectedField, start } from "./store.js";
import * as talk from "./talk.js";

const tabs = [...get("views").querySelectorAll("button")];
const help = /** @type {HTMLDialogElement} */ (get("help-dialog"));

onChangeFirst(() => {
  const shown = {
    page: ["view-page", "fields"], diff: ["view-diff", "section"], template: ["view-template", "fields"], products: ["view-page", "shop"],
  }[place.view];
  for (const panel of document.querySelectorAll("[role=tabpanel], aside")) panel.toggleAttribute("hidden", !shown?.includes(panel.id));
  for (const tab of tabs) {
    tab.ariaSelected = String(tab.dataset.view === place.view);
    tab.tabIndex = tab.dataset.view === place.view ? 0 : -1;
  }
  get("tab-template").classList.toggle("broken", isBroken());
  for (const [id, step] of [["undo", data.state.undo], ["redo", data.state.redo]]) {
    get(id).toggleAttribute("disabled", !step && !(id === "undo" && isAhead()));
    get(id).title = `${get(id).ariaLabel}${step && `: ${step}`}`;
  }
});

/** @param {"undo" | "redo"} op */
function travel(op) {
  flush();
  act({ op });
}

// The template has the studio's history, and none of its own.
get("source").addEventListener("beforeinput", (event) => {
  if (!event.inputType.startsWith("history")) return;
  event.preventDefault();
  travel(event.inputType === "historyUndo" ? "undo" : "redo");
});

talk.handlers.label = (page) => data.state.pages[page].label;
talk.handlers.visit = ({ page, item, path }) => go({ view: "page", page, item, field: path, aiming: false }, { reveal: true });
talk.handlers.take = async (action) => {
  if (action.op === "text") return settle(action);
  // A name that is being typed goes to the field that the offer makes instead.
  const box = unfinished();
  const name = box?.matches(".name") && action.op === "point" && action.as !== "item" && box.value;
  if (box) box.value = box.defaultValue;
  if ((await act(action)) && name) await act({ op: "rename", path: place.field, text: name });
};

for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.getAttribute("data-icon") ?? ""));
for (const close of document.querySelectorAll("[data-close]")) close.addEventListener("click", () => close.closest("dialog")?.close());
for (const tab of tabs) tab.addEventListener("click", () => go({ view: tab.dataset.view, aiming: false }, { reveal: true }));
get("undo").addEventListener("click", () => travel("undo"));
get("redo").addEventListener("click", () => travel("redo"));
get("help").addEventListener("click", () => help.showModal());

for (const list of document.querySelectorAll("[role=tablist]")) {
  list.addEventListener("keydown", (event) => {
    const from = /** @type {Element} */ (event.target);
    const next = { ArrowLeft: from.previousElementSibling, ArrowRight: from.nextElementSibling }[/** @type {KeyboardEvent} */ (event).key];
    if (!(next instanceof HTMLElement)) return;
    next.focus();
    next.click();
  });
}

const editsFields = () => !get("fields").hidden && selectedField() !== undefined;

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ...Object.fromEntries(tabs.map((tab, i) => [i + 1, () => tab.click()])),
  "[": () => turnPage(-1),
  "]": () => turnPage(1),
  "?": () => help.showModal(),
  n: () => stepSection(1),
  p: () => stepSection(-1),
  c: () => editsFields() && aim(place.field),
  F2: focusName,
  Delete: () => get("fields").hidden || deleteChosen(),
  "/": () => get("view-page").hidden || frame.seek(),
  Escape: () => go(place.aiming ? { aiming: false } : { field: "" }),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (!data.state || event.defaultPrevented || document.querySelector("dialog[open], :popover-open")) return;
  let work;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    // A box that has not been touched has nothing of its own to undo.
    const typing = isTextBox(target) && target.id !== "source" && target.value !== target.defaultValue;
    const undo = () => travel(event.shiftKey ? "redo" : "undo");
    work = { s: save, z: !typing && undo, y: !typing && (() => travel("redo")) }[key.toLowerCase()];
  } else if (!isTextBox(target) && !(target instanceof HTMLSelectElement)) {
    work = KEYS[key];
  }
  if (!work) return;
  event.preventDefault();
  work();
}

document.addEventListener("keydown", onKey);
frame.handlers.key = onKey;

await start();
recover();
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("focus", refresh);
