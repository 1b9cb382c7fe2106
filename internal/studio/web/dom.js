/** @typedef {Node | string | false | null | undefined} Content */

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
    if (typeof value === "function") made.addEventListener(key, value);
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
 * Makes a button, which keeps the focus across a refill by its label.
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
 * Replaces a container's content. The focus, and text that is being typed,
 * move to the new element with the same data-key.
 * @param {HTMLElement} container
 * @param {...Content} content
 */
export function refill(container, ...content) {
  const old = document.activeElement;
  const key = old instanceof HTMLElement && container.contains(old) ? old.dataset.key : undefined;
  refilling = true;
  container.replaceChildren(...present(content));
  refilling = false;
  const heir = key && container.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!(heir instanceof HTMLElement)) return;
  heir.focus({ preventScroll: true });
  if (isTextBox(old) && isTextBox(heir) && old.defaultValue === heir.defaultValue) {
    heir.value = old.value;
    heir.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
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
