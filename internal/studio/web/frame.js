// The sandboxed page. Its tags and texts carry the server's element numbers.

/** @import {Mark} from "./types.js" */
/** @typedef {{element: number, last?: number, part?: string}} Pick */
import { get, speak } from "./dom.js";

const frame = /** @type {HTMLIFrameElement} */ (get("frame"));
const PICKABLE = "sift-text, img";

let address = "";
/** @type {Document | null} */
let page = null;
/** @type {Map<number, Element>} */
let numbered = new Map();
/** @type {Element | undefined} */
let cursor;
let whenLoaded = () => {};

export const handlers = {
  /** @type {(pick: Pick, keys: MouseEvent | KeyboardEvent) => void} */
  pick() {},
  /** @type {(event: KeyboardEvent) => void} */
  key() {},
};

/** @param {Element} element */
const numberOf = (element) => Number(element.getAttribute("data-sift"));

/**
 * Shows a page, and calls ready once it is there.
 * @param {string} wanted
 * @param {(isNew: boolean) => void} ready
 */
export function load(wanted, ready) {
  if (wanted === address && page) return ready(false);
  whenLoaded = () => ready(true);
  if (wanted === address) return;
  const old = frame.contentDocument;
  [address, page, cursor] = [wanted, null, undefined];
  delete frame.dataset.shows;
  frame.contentWindow?.location.replace(new URL(wanted, location.href));
  // The load event would wait for the last of the site's images.
  const timer = setInterval(() => {
    const arrived = frame.contentDocument;
    if (address !== wanted || page) return clearInterval(timer);
    if (arrived && arrived !== old && arrived.URL.endsWith(wanted) && arrived.readyState !== "loading") adopt(arrived);
  }, 15);
}

/** @param {Document} arrived */
function adopt(arrived) {
  page = arrived;
  numbered = new Map([...page.querySelectorAll("[data-sift]")].map((element) => [numberOf(element), element]));
  for (const type of ["click", "auxclick", "dragstart"]) page.addEventListener(type, (event) => event.preventDefault(), true);
  page.addEventListener("click", onClick, true);
  page.addEventListener("keydown", (event) => {
    onKey(event);
    if (!event.defaultPrevented) handlers.key(event);
  });
  frame.dataset.shows = address;
  whenLoaded();
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (!page || event.detail > 1) return;
  const selection = page.getSelection();
  const dragged = selection && !selection.isCollapsed && !event.shiftKey
    ? [...page.querySelectorAll("sift-text")].filter((text) => selection.containsNode(text, true)) : [];
  const part = selection?.toString().trim();
  selection?.removeAllRanges();
  if (dragged.length > 0 && part) {
    return handlers.pick({ element: numberOf(dragged[0]), last: numberOf(dragged[dragged.length - 1]), part }, event);
  }
  // Shops lay an invisible link over a whole tile, so look beneath what was hit.
  const stack = page.elementsFromPoint(event.clientX, event.clientY);
  const inside = stack[0]?.querySelectorAll(PICKABLE);
  const target = stack.find((element) => element.matches(PICKABLE)) ?? (inside?.length === 1 ? inside[0] : undefined);
  if (!target) return;
  cursor = target;
  handlers.pick({ element: numberOf(target) }, event);
}

/** @param {Element} element */
const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().width > 0;

/** @param {Element} element */
function isInView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < frame.clientHeight;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  const scroll = { PageDown: 0.8, PageUp: -0.8, End: 1e4, Home: -1e4 }[event.key];
  if (!page) return;
  if (step) {
    const all = [...page.querySelectorAll(PICKABLE)].filter(isShown);
    const next = cursor && isInView(cursor) ? all[all.indexOf(cursor) + step] : all.find(isInView);
    if (next) moveCursor(next);
  } else if (scroll) {
    frame.contentWindow?.scrollBy(0, scroll * frame.clientHeight);
  } else if (event.key === "Enter" && cursor) {
    handlers.pick({ element: numberOf(cursor) }, event);
  } else {
    return;
  }
  event.preventDefault();
}

get("viewport").addEventListener("keydown", onKey);

/** @param {Element} to */
function moveCursor(to) {
  clear("data-sift-cursor");
  cursor = to;
  to.setAttribute("data-sift-cursor", "");
  to.scrollIntoView({ block: "nearest" });
  const field = to.getAttribute("data-sift-field");
  speak(`${to.textContent || "picture"}${field ? `, field ${field}` : ""}`);
}

/** @param {...string} attributes */
function clear(...attributes) {
  for (const name of attributes) page?.querySelectorAll(`[${name}]`).forEach((element) => element.removeAttribute(name));
}

/** @param {Mark} mark */
function elementsOf(mark) {
  const elements = [];
  for (let i = mark.from; i < mark.to; i++) {
    const element = numbered.get(i);
    if (element && (mark.attr || element.localName === "sift-text")) elements.push(element);
  }
  return elements;
}

/**
 * Narrows a highlight to the part of a text that is the value.
 * @param {Element} text
 * @param {string} part
 */
function narrow(text, part) {
  const node = text.firstChild;
  const at = node?.nodeValue?.indexOf(part) ?? -1;
  if (!page || !node || at < 0) return text;
  const range = page.createRange();
  range.setStart(node, at);
  range.setEnd(node, at + part.length);
  const wrapper = page.createElement("sift-part");
  range.surroundContents(wrapper);
  return wrapper;
}

/**
 * Highlights values. The first of each field is labelled, so that colour is not
 * the only clue.
 * @param {Mark[]} marks
 * @param {(mark: Mark) => {colour: number, label: string, selected: boolean}} look
 */
export function paint(marks, look) {
  clear("data-sift-colour", "data-sift-label", "data-sift-field", "data-sift-selected", "data-sift-stop");
  for (const part of page?.querySelectorAll("sift-part") ?? []) {
    const text = part.parentElement;
    part.replaceWith(...part.childNodes);
    text?.normalize();
  }
  const labelled = new Set();
  for (const mark of marks) {
    const { colour, label, selected } = look(mark);
    let elements = elementsOf(mark);
    if (mark.part && !mark.attr && elements.length === 1) elements = [narrow(elements[0], mark.part)];
    for (const element of elements) {
      element.setAttribute("data-sift-colour", String(colour));
      element.setAttribute("data-sift-field", mark.path);
      if (selected) element.setAttribute("data-sift-selected", "");
    }
    if (!labelled.has(mark.path) && !mark.attr) elements.at(-1)?.setAttribute("data-sift-label", label);
    labelled.add(mark.path);
  }
}

/**
 * Reports whether any of some marks is text of the page's body, seen or not.
 * @param {Mark[]} marks
 */
export const holds = (marks) => marks.some((mark) => !mark.attr && elementsOf(mark).length > 0);

/**
 * Scrolls to the first of some marks that a reader can see.
 * @param {Mark[]} marks
 * @returns {boolean} whether there was one
 */
export function reveal(marks) {
  const target = marks.flatMap(elementsOf).find(isShown);
  const box = target?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > frame.clientHeight - 60 || box.right > frame.clientWidth)) {
    target?.scrollIntoView({ block: "center", inline: "nearest" });
  }
  return target !== undefined;
}

/**
 * Outlines the nearest thing to an element that a reader can see.
 * @param {number} number
 */
export function revealStop(number) {
  const shown = [...numbered].filter(([, element]) => element.matches(PICKABLE) && isShown(element));
  const [, target] = shown.find(([at]) => at >= number) ?? shown.at(-1) ?? [];
  clear("data-sift-stop");
  target?.setAttribute("data-sift-stop", "");
  target?.scrollIntoView({ block: "center" });
}
