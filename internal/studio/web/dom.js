/** @typedef {Node | string | false | null | undefined} Content */

/** @type {WeakMap<EventTarget, Record<string, (event: Event) => unknown>>} */
const listeners = new WeakMap();

/** @param {Event} event */
const relay = (event) => event.currentTarget && listeners.get(event.currentTarget)?.[event.type]?.(event);

/**
 * Gives an element listeners in place of those that it had.
 * @param {Element} element
 * @param {Record<string, (event: Event) => unknown>} byType
 */
function listen(element, byType) {
  listeners.set(element, byType);
  for (const type in byType) element.addEventListener(type, relay);
}

/**
 * Makes an element. A function among the properties listens for the event of
 * that name, and false leaves an attribute out. Strings only ever become text.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} properties
 * @param {...Content} content
 */
export function el(name, properties = {}, ...content) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(properties)) {
    if (typeof value === "function") listen(made, { ...listeners.get(made), [key]: value });
    else if (value !== false && value !== undefined) made.setAttribute(key, value === true ? "" : `${value}`);
  }
  made.append(...present(content));
  return made;
}

/** @param {Content[]} content */
const present = (content) => content.filter((part) => typeof part === "string" || part instanceof Node);

/** @param {string} id */
export const get = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Record<string, string>} */
const ICONS = {
  undo: "M6 3 2.5 6.5 6 10M3 6.5h7a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3.5 3.5L10 10m3-3.5H6a3.5 3.5 0 0 0 0 7h3",
  help: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M6.2 6.3A1.85 1.85 0 1 1 8 8.2V9m0 2.2v.1",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  up: "M3.5 10 8 5.5l4.5 4.5",
  down: "M3.5 6 8 10.5 12.5 6",
  close: "m4 4 8 8m0-8-8 8",
  bin: "M2.5 4.5h11M6 4.5v-2h4v2m-6 0 .6 9h6.8l.6-9",
  aim: "M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M8 1v4m0 6v4M1 8h4m6 0h4",
  alert: "M8 2 1.5 13.5h13zm0 4.5v3m0 2v.1",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8 3.2 3.2",
  list: "M5.5 4h8m-8 4h8m-8 4h8M2.5 4h.1m-.1 4h.1m-.1 4h.1",
  data: "M6 2.5c-3 0-.5 5.5-3.5 5.5 3 0 .5 5.5 3.5 5.5m4-11c3 0 .5 5.5 3.5 5.5-3 0-.5 5.5-3.5 5.5",
  tick: "m3 8.5 3.5 3.5L13 4.5",
};

/** @param {string} name */
export function icon(name) {
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  picture.append(path);
  return picture;
}

/**
 * Makes a button, which a refill knows by its label.
 * @param {string} label
 * @param {() => unknown} click
 * @param {Record<string, string | boolean>} properties
 */
export function button(label, click, { picture = "", ...properties } = {}) {
  const content = [typeof picture === "string" && picture !== "" && icon(picture), label];
  return el("button", { type: "button", "data-key": label, ...properties, click }, ...content);
}

let refilling = false;

/** Removing a focused input makes it report a change that the user has not finished. */
export const isRefilling = () => refilling;

/**
 * Makes a container's content look like the given one, and touches only what
 * differs. An element stands for the old one of the same name and data-key, so
 * the focus, typed text and a half-made click all survive. A listener must
 * therefore find its element through the event.
 * @param {HTMLElement} container
 * @param {...Content} content
 */
export function refill(container, ...content) {
  const hadFocus = container.contains(document.activeElement);
  refilling = true;
  reconcile(container, present(content).map((part) => (typeof part === "string" ? new Text(part) : part)));
  refilling = false;
  if (hadFocus && !container.contains(document.activeElement)) focusStage();
}

/** @param {Node} node */
const kindOf = (node) => (node instanceof Element ? `${node.nodeName} ${node.getAttribute("data-key") ?? ""}` : "");

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function reconcile(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (let old = parent.lastChild; old; old = old.previousSibling) {
    const kind = kindOf(old);
    if (!spare.get(kind)?.push(old)) spare.set(kind, [old]);
  }
  const nodes = wanted.map((fresh) => update(spare.get(kindOf(fresh))?.pop() ?? fresh, fresh));
  for (const old of [...spare.values()].flat()) old.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  if (old === fresh || !(old instanceof Element && fresh instanceof Element)) return old;
  const isNewText = isTextBox(old) && isTextBox(fresh) && old.defaultValue !== fresh.defaultValue;
  const chosen = fresh instanceof HTMLSelectElement && fresh.value;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The security policy refuses a style as an attribute.
    if (name === "style" && old instanceof HTMLElement) old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  listen(old, listeners.get(fresh) ?? {});
  reconcile(old, [...fresh.childNodes]);
  if (isNewText) old.value = old.defaultValue;
  if (chosen !== false) Object.assign(old, { value: chosen });
  if (fresh instanceof HTMLInputElement) Object.assign(old, { checked: fresh.checked, indeterminate: fresh.indeterminate });
  return old;
}

/** Gives the keyboard to the view on show. */
export function focusStage() {
  [get("viewport"), get("lines"), get("tab-template")].find((home) => home.checkVisibility())?.focus({ preventScroll: true });
}

/**
 * Scrolls an element into sight within its panel. A narrow window, which
 * scrolls as a whole, stays where it is.
 * @param {Element | null | undefined} element
 * @param {ScrollLogicalPosition} block
 */
export function scrollToSee(element, block = "nearest") {
  if (!element) return;
  const [x, y] = [scrollX, scrollY];
  element.scrollIntoView({ block, inline: "nearest" });
  scrollTo(x, y);
}

/**
 * @param {unknown} target
 * @returns {target is HTMLInputElement | HTMLTextAreaElement}
 */
export function isTextBox(target) {
  return target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type === "text");
}

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/**
 * Tells a screen reader what sighted users see happen.
 * @param {string} text
 */
export function speak(text) {
  get("spoken").textContent = text;
}
