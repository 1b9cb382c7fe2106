// The template view: a text area, with a coloured copy of its text behind it.

/** @import {Diagnostic} from "./types.js" */
import { el, get, icon, refill, sentence } from "./dom.js";
import { accept, ask, data, go, inTurn, onChange, place, selectedField } from "./store.js";

const source = /** @type {HTMLTextAreaElement} */ (get("source"));
const coloured = get("coloured");

/** Milliseconds: a pause after which text is sent, and one that ends a step of the history. */
const [SEND_AFTER, NEW_STEP_AFTER] = [200, 2000];
/** Longer templates are not coloured, so that typing stays quick. */
const MOST_COLOURED = 60_000;

const OPERATOR = /^<\/?(variable|optional|repeated|alternative|altitem|varstart|docstart|docend|segment|ignore|fillspans|sift:\w+)$/i;

/** The server has not confirmed what is in the text area. */
let ahead = false;
let timer = 0;
let lastSent = 0;

source.addEventListener("input", () => {
  ahead = true;
  // Should the tab close before the text is sent, the next load sends it.
  sessionStorage.setItem("typed", source.value);
  colour([]);
  clearTimeout(timer);
  timer = setTimeout(flush, SEND_AFTER);
});
source.addEventListener("blur", flush);

/** Sends what has been typed, ahead of any later action. */
export function flush() {
  if (!timer) return;
  clearTimeout(timer);
  const text = source.value;
  const amend = Date.now() - lastSent < NEW_STEP_AFTER;
  [timer, lastSent] = [0, Date.now()];
  inTurn(async () => {
    const answer = await ask("do", { op: "text", text, amend });
    ahead = source.value !== text;
    if (!ahead) sessionStorage.removeItem("typed");
    await accept(answer);
  });
}

/** Sends text that a reload cut off. */
export function recover() {
  const text = sessionStorage.getItem("typed");
  if (text === null) return;
  source.value = text;
  source.dispatchEvent(new Event("input"));
  flush();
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
  coloured.children[line - 1]?.scrollIntoView({ block: "center" });
}

onChange((cue) => {
  if (ahead) return;
  const { text, diagnostics, pages } = data.state;
  if (source.value !== text) source.value = text;
  if (place.view !== "template") return;
  colour(diagnostics);
  source.ariaInvalid = String(diagnostics.some((diagnostic) => diagnostic.error));
  const [first] = diagnostics;
  const matched = pages.filter((page) => !page.failed).length;
  const verdict = text.trim() ? `The template matches ${matched} of ${pages.length} pages.` : "Type a template, or click a value in the Page view.";
  refill(get("diagnostics"), first
    ? el("button", { class: `quiet ${first.error ? "bad" : "warning"}`, click: () => showLine(first.line, first.column) }, icon("alert"),
      `Line ${first.line}, column ${first.column}: ${first.message}.`, first.error && el("span", { class: "muted" }, "The results are those from before the error."))
    : el("p", { class: "muted" }, verdict));
  if (cue.reveal) coloured.querySelector(".current")?.scrollIntoView({ block: "nearest" });
});

/** @param {Diagnostic[]} diagnostics */
function colour(diagnostics) {
  const plain = source.value.length > MOST_COLOURED;
  refill(coloured, ...source.value.split("\n").map((text, i) => {
    const diagnostic = diagnostics.find(({ line }) => line === i + 1);
    const line = el("div", { class: selectedField()?.line === i + 1 && "current" });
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
