// The template view: a text area, with a coloured copy of its text behind it.

/** @import {Action, Diagnostic} from "./types.js" */
import { el, get, icon, refill, scrollToSee, sentence } from "./dom.js";
import { accept, data, go, inTurn, onChange, place, selectedField, send } from "./store.js";

const source = /** @type {HTMLTextAreaElement} */ (get("source"));
const coloured = get("coloured");

/** Milliseconds: a pause after which text is sent, and one that ends a step of the history. */
const [SEND_AFTER, NEW_STEP_AFTER] = [200, 2000];
/** Longer templates are not coloured, so that typing stays quick. */
const MOST_COLOURED = 60_000;

const OPERATOR = /^<\/?(variable|optional|repeated|alternative|altitem|varstart|docstart|docend|segment|ignore|fillspans|sift:\w+)$/i;

/** The server has not confirmed what is in the text area. */
let ahead = false;
/** The revision whose text is being edited. */
let basis = 0;
let timer = 0;
let lastSent = 0;

source.addEventListener("input", () => {
  ahead = true;
  // Should the tab close before the text is sent, the next load sends it.
  sessionStorage.setItem("typed", JSON.stringify([source.value, basis]));
  colour([]);
  get("undo").removeAttribute("disabled");
  clearTimeout(timer);
  timer = setTimeout(flush, SEND_AFTER);
});
source.addEventListener("blur", flush);

/** Sends what has been typed, ahead of any later action. */
export function flush() {
  if (!ahead) return;
  clearTimeout(timer);
  const text = source.value;
  const amend = Date.now() - lastSent < NEW_STEP_AFTER;
  lastSent = Date.now();
  inTurn(async () => {
    if (!ahead || isAsking()) return;
    const answer = await send({ op: "text", text, amend, revision: basis });
    basis = answer.state.revision;
    if (source.value === text) release();
    await accept(answer);
  });
}

export const isAhead = () => ahead;

const isAsking = () => get("question").hasAttribute("open");

/** Lets the text area follow the server again. */
function release() {
  ahead = false;
  sessionStorage.removeItem("typed");
}

/**
 * Answers a question about typed text, with all that has been typed since it was asked.
 * @param {Action} action
 */
export function settle(action) {
  clearTimeout(timer);
  return inTurn(async () => {
    const answer = await send({ ...action, text: source.value });
    release();
    await accept(answer);
  });
}

/** Sends text that a reload cut off. */
export function recover() {
  const [text = data.state.text, revision] = JSON.parse(sessionStorage.getItem("typed") ?? "[]");
  if (text === data.state.text) return release();
  [source.value, basis] = [text, revision];
  source.dispatchEvent(new Event("input"));
  flush();
}

/**
 * Shows the server's text, with the caret after the part that differs.
 * @param {string} text
 */
function replaceText(text) {
  const old = source.value;
  let [start, rest] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (start < shorter && old[start] === text[start]) start++;
  while (start + rest < shorter && old.at(-1 - rest) === text.at(-1 - rest)) rest++;
  source.value = text;
  if (document.activeElement === source) source.setSelectionRange(text.length - rest, text.length - rest);
}

/**
 * @param {number} line
 * @param {number} column
 */
export async function showLine(line, column = 1) {
  await go({ view: "template" });
  const before = source.value.split("\n", line);
  const at = [...before.slice(0, -1), [...(before.at(-1) ?? "")].slice(0, column - 1).join("")].join("\n").length;
  source.focus({ preventScroll: true });
  source.setSelectionRange(at, at);
  scrollToSee(coloured.children[line - 1], "center");
}

onChange((cue) => {
  if (ahead) return;
  if (place.view !== "template") return;
  const { text, diagnostics, pages, revision } = data.state;
  basis = revision;
  if (source.value !== text) replaceText(text);
  colour(diagnostics);
  source.ariaInvalid = String(diagnostics.some((diagnostic) => diagnostic.error));
  const [first] = diagnostics;
  const matched = pages.filter((page) => !page.failed).length;
  const verdict = text.trim() ? `The template matches ${matched} of ${pages.length} pages.` : "Type a template, or click a value in the Page view.";
  refill(get("diagnostics"), first
    ? el("button", { class: `quiet ${first.error ? "bad" : "warning"}`, click: () => showLine(first.line, first.column) }, icon("alert"),
      `Line ${first.line}, column ${first.column}: ${first.message}.`, first.error && el("span", { class: "muted" }, "The results are those from before the error."))
    : el("p", { class: "muted" }, verdict));
  if (cue.reveal) scrollToSee(coloured.querySelector(".current"));
});

/** @param {Diagnostic[]} diagnostics */
function colour(diagnostics) {
  const [plain, current] = [source.value.length > MOST_COLOURED, selectedField()?.line];
  refill(coloured, ...source.value.split("\n").map((text, i) => {
    const diagnostic = diagnostics.find(({ line }) => line === i + 1);
    const line = el("div", { class: current === i + 1 && "current" });
    if (!diagnostic) {
      line.append(...(plain ? [text] : tokens(text)));
      return line;
    }
    const characters = [...text];
    const [before, rest] = [characters.slice(0, diagnostic.column - 1).join(""), characters.slice(diagnostic.column - 1).join("")];
    const fault = /^(<[^<>]*>|[^\s<>]*)/.exec(rest)?.[0] ?? "";
    line.className = diagnostic.error ? "bad" : "warning";
    line.append(...tokens(before), el("span", { class: "fault" }, fault), ...tokens(rest.slice(fault.length)),
      el("span", { class: "remark" }, sentence(diagnostic.hint || diagnostic.message)));
    return line;
  }));
}

/**
 * Colours one line. This only decorates: the server's parser is the judge.
 * @param {string} text
 */
function tokens(text) {
  return text.split(/(<[a-z/!](?:"[^"]*"|'[^']*'|[^<>"'])*>)/i).map((token, i) => {
    if (i % 2 === 0) return token;
    const [name] = token.split(/[\s>]/, 1);
    const pieces = token.slice(name.length).split(/((?<=\s)[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s>]*))/).map((piece, j) => (j % 2 ? attribute(piece) : piece));
    return el("span", { class: OPERATOR.test(name) ? "operator" : "literal" }, name, ...pieces);
  });
}

/** @param {string} text */
function attribute(text) {
  const split = text.indexOf("=") + 1;
  const [key, value] = [text.slice(0, split), text.slice(split)];
  const field = /^(name=|bind:)/.test(key) && data.state?.fields.find(({ name, kind }) => kind !== "rows" && name === value.replace(/^["']|["']$/g, ""));
  if (key === "note=") return el("span", { class: "note" }, text);
  return el("span", { class: "key" }, key, el("span", field ? { class: "named", "data-colour": field.colour } : { class: "value" }, value));
}
