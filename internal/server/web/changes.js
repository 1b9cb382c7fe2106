import { get } from "./api.js";
import { byId, h, showProblem, webAddress } from "./dom.js";
import * as format from "./format.js";

/**
 * @typedef {object} Change
 * @property {"added" | "removed" | "changed"} change
 * @property {string} key
 * @property {string} source
 * @property {string | null} field
 * @property {any} old
 * @property {any} new
 * @property {string} at
 * @property {string | null} template
 * @property {string} title
 */

const badges = { added: ["Added", ""], changed: ["Changed", "warning"], removed: ["Removed", "bad"] };

export function startChangesPage() {
  document.title = "Changes – websift";
  const list = byId("changes", HTMLElement);
  const older = byId("older", HTMLButtonElement);
  let cursor = "0";
  let day = "";
  async function load() {
    older.disabled = true;
    try {
      /** @type {{changes: Change[], cursor: string, more: boolean}} */
      const page = await get(`changes?newest=true&limit=50&cursor=${cursor}`);
      for (const changes of byThing(page.changes)) {
        if (day !== format.day(changes[0].at)) list.append(h("h2", { class: "day" }, day = format.day(changes[0].at)));
        list.append(panel(changes));
      }
      if (!list.firstChild) list.append(h("p", { class: "panel muted" }, "Nothing has been stored yet. Each run with --db reports here what it added, removed or changed."));
      cursor = page.cursor;
      older.hidden = !page.more;
    } catch (error) {
      showProblem(error);
    }
    older.disabled = false;
  }
  older.addEventListener("click", load);
  load();
}

/**
 * Gathers the changed fields of each record or product.
 * @param {Change[]} changes
 */
function byThing(changes) {
  /** @type {Change[][]} */
  const things = [];
  for (const change of changes) {
    const last = things.at(-1);
    const continues = last?.every((other) => other.field && change.field && other.field !== change.field && other.key === change.key && other.at === change.at);
    if (continues) last?.push(change);
    else things.push([change]);
  }
  return things;
}

/** @param {Change[]} changes */
function panel(changes) {
  const [first] = changes;
  const [label, tone] = badges[first.change];
  const address = webAddress(first.key) ?? webAddress(first.source);
  const row = (/** @type {string} */ name, /** @type {import("./dom.js").Child[]} */ ...content) => h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, ...content));
  const rows = first.field
    ? changes.map((change) => row(change.field ?? "", h("del", {}, text(change.old)), " → ", h("ins", {}, text(change.new))))
    : Object.entries(first.new ?? first.old).filter(([, value]) => text(value) !== nothing).map(([name, value]) => row(name, text(value)));
  const table = h("table", {}, h("tbody", {}, ...rows));
  return h("article", { class: "panel" },
    h("div", { class: "toolbar" },
      h("h3", {}, address ? h("a", { href: address, rel: "noreferrer" }, first.title) : first.title),
      h("span", { class: `badge ${tone}` }, label)),
    h("p", { class: "muted" }, [format.moment(first.at), first.template ?? "product", first.key].join(" · ")),
    first.field ? table : h("details", {}, h("summary", {}, "Fields"), table));
}

const nothing = "nothing";

/**
 * @param {unknown} value
 * @returns {string}
 */
function text(value) {
  if (value === null || value === "") return nothing;
  if (typeof value !== "object") return String(value);
  return Object.values(value).map(text).filter((part) => part !== nothing).join(Array.isArray(value) ? ", " : " ") || nothing;
}
