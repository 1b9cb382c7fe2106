/** @typedef {Node | string | null | false} Child */

/**
 * Builds an element. Strings become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page lacks #${id}.`);
  return element;
}

/**
 * Addresses come from other people's pages, so only http and https pass.
 * @param {string | null} address
 */
export function webAddress(address) {
  return address && /^https?:\/\//i.test(address) ? address : null;
}

/** The message of each part of the page that has one. @type {Map<string, string>} */
const problems = new Map();

/**
 * Shows an error above the page, or with null removes that of the same part.
 * @param {unknown} error
 * @param {"page" | "product" | "server"} part
 */
export function showProblem(error, part = "page") {
  if (error instanceof Error) problems.set(part, error.message);
  else problems.delete(part);
  const message = [...problems.values()].at(-1) ?? "";
  const problem = byId("problem", HTMLElement);
  problem.hidden = !message;
  problem.textContent = message.charAt(0).toUpperCase() + message.slice(1);
}
