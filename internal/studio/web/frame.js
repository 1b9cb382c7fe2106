// The sandboxed page. Its tags and texts carry the server's element numbers.

/** @import {Mark} from "./types.js" */
/** @typedef {{element: number, last?: number, part?: string}} Pick */
import { get, scrollToSee, speak } from "./dom.js";

const frame = /** @type {HTMLIFrameElement} */ (get("frame"));
const PICKABLE = "sift-text, img";

let address = "";
/** @type {Document | null} */
let page = null;
/** @type {Map<number, Element>} */
let numbered = new Map();
/** @type {Element | undefined} */
let cursor;
/** What the mouse went down on: a label that is drawn before it comes up may move the text. @type {Element | undefined} */
let pressed;
/** The attributes that the last painting gave. @type {Map<Element, Record<string, string>>} */
let painted = new Map();
/** The wrappers around parts of texts, by their text and part. @type {Map<string, Element>} */
let parts = new Map();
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
  [page, painted, parts] = [arrived, new Map(), new Map()];
  numbered = new Map([...page.querySelectorAll("[data-sift]")].map((element) => [numberOf(element), element]));
  for (const type of ["click", "auxclick", "dragstart"]) page.addEventListener(type, (event) => event.preventDefault(), true);
  page.addEventListener("mousedown", (event) => (pressed = pickableAt(arrived, event)), true);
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
  if (!pressed) return;
  cursor = pressed;
  handlers.pick({ element: numberOf(pressed) }, event);
}

/**
 * Shops lay an invisible link over a whole tile, so this looks beneath what was hit.
 * @param {Document} shown
 * @param {MouseEvent} event
 */
function pickableAt(shown, { clientX, clientY }) {
  const stack = shown.elementsFromPoint(clientX, clientY);
  const inside = stack[0]?.querySelectorAll(PICKABLE);
  return stack.map((element) => element.closest(PICKABLE)).find(Boolean) ?? (inside?.length === 1 ? inside[0] : undefined);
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
    advance(step, event.shiftKey ? startsBlock : () => true);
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

/**
 * Reports whether a text is the first of a heading, list or table of the page's content.
 * @param {Element} text
 */
function startsBlock(text) {
  const block = text.closest("h1, h2, h3, h4, ul, ol, dl, table, article");
  return block !== null && !block.closest("nav, header, footer") && [...block.querySelectorAll(PICKABLE)].find(isShown) === text;
}

/**
 * Moves the keyboard's cursor to the next text of a kind, from where it is or else from the top of the view.
 * @param {number} step 1 or -1; with 0 it may stay, and it goes round at the end
 * @param {(text: Element) => boolean} wanted
 */
function advance(step, wanted) {
  const all = [...page?.querySelectorAll(PICKABLE) ?? []].filter(isShown);
  const at = cursor && isInView(cursor) ? all.indexOf(cursor) + step : Math.max(all.findIndex(isInView), 0);
  const to = step < 0 ? all.slice(0, at + 1).findLast(wanted) : all.slice(at).find(wanted) ?? (step === 0 ? all.find(wanted) : undefined);
  if (!to) return;
  clear("data-sift-cursor");
  cursor = to;
  to.setAttribute("data-sift-cursor", "");
  scrollToSee(to);
  const field = to.getAttribute("data-sift-field");
  speak(`${to.textContent || "picture"}${field ? `, field ${field}` : ""}`);
}

const seeker = /** @type {HTMLInputElement} */ (get("seek"));

/** Lets the user type the text that the cursor is to go to. */
export function seek() {
  Object.assign(seeker, { hidden: false, value: "" }).focus();
}

/** @param {Element} text */
const isSought = (text) => text.textContent?.toLowerCase().includes(seeker.value.toLowerCase()) ?? false;

seeker.addEventListener("input", () => advance(0, isSought));
seeker.addEventListener("blur", () => (seeker.hidden = true));
seeker.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) advance(step, isSought);
  else if (event.key === "Enter" || event.key === "Escape") get("viewport").focus();
  else return;
  event.preventDefault();
  if (event.key === "Enter" && cursor && isSought(cursor)) handlers.pick({ element: numberOf(cursor) }, event);
});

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
  const node = [...text.childNodes].find((child) => child.nodeValue?.includes(part));
  const at = node?.nodeValue?.indexOf(part) ?? -1;
  if (!page || !node || at < 0) return undefined;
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
  /** @type {typeof painted} */
  const wanted = new Map();
  const labelled = new Set();
  const narrowed = narrowAll(marks);
  for (const mark of marks) {
    const { colour, label, selected } = look(mark);
    const part = narrowed.get(partKey(mark));
    const elements = part ? [part] : elementsOf(mark);
    for (const element of elements) {
      const isLabelled = element === elements.at(-1) && !labelled.has(mark.path) && !mark.attr;
      wanted.set(element, { ...wanted.get(element), colour: String(colour), field: mark.path, ...selected && { selected: "" }, ...isLabelled && { label } });
    }
    labelled.add(mark.path);
  }
  // Each attribute that is set has the browser lay the page out again, so only what differs is touched.
  clear("data-sift-stop");
  for (const [element, had] of painted) {
    for (const name in had) if (wanted.get(element)?.[name] === undefined) element.removeAttribute(`data-sift-${name}`);
  }
  for (const [element, has] of wanted) {
    for (const name in has) if (painted.get(element)?.[name] !== has[name]) element.setAttribute(`data-sift-${name}`, has[name]);
  }
  painted = wanted;
}

/** @param {Mark} mark */
const partKey = (mark) => (mark.part && !mark.attr ? `${mark.from} ${mark.part}` : "");

/**
 * Wraps the parts of texts that some marks name, and no others.
 * @param {Mark[]} marks
 */
function narrowAll(marks) {
  const keys = new Set(marks.map(partKey));
  for (const [key, part] of parts) {
    if (keys.has(key)) continue;
    const text = part.parentElement;
    part.replaceWith(...part.childNodes);
    text?.normalize();
    parts.delete(key);
  }
  for (const mark of marks.filter((mark) => partKey(mark) && !parts.has(partKey(mark)))) {
    const [text, ...others] = elementsOf(mark);
    const part = text && others.length === 0 && narrow(text, mark.part ?? "");
    if (part) parts.set(partKey(mark), part);
  }
  return parts;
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
    scrollToSee(target, "center");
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
  scrollToSee(target, "center");
}
