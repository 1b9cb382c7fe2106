import { get } from "./api.js";
import { byId, h, showProblem } from "./dom.js";
import * as format from "./format.js";

/** @typedef {{state: string, cause: string, pages: number, example: string, detail: string | null}} Cause */
/**
 * @typedef {object} Crawl
 * @property {number} id
 * @property {string[]} urls
 * @property {string} state
 * @property {string | null} template
 * @property {number} waiting
 * @property {number} done
 * @property {number} failed
 * @property {number} skipped
 * @property {number} items
 * @property {string} started_at
 * @property {string | null} finished_at
 * @property {Cause[]} causes
 */
/** @typedef {{name: string, site: string | null, status: string, report: string | null, suggestion: string | null, checked_at: string}} Template */

const refreshMilliseconds = 5000;

export async function startStatusPage() {
  document.title = "Status – websift";
  for (let shown = ""; ; await new Promise((resolve) => setTimeout(resolve, refreshMilliseconds))) {
    if (document.hidden && shown) continue;
    try {
      /** @type {{workers: number, crawls: Crawl[], templates: Template[]}} */
      const status = await get("status");
      showProblem(null);
      // Redrawing would take away the reader's selection, so do it only for news.
      if (JSON.stringify(status) === shown) continue;
      shown = JSON.stringify(status);
      byId("workers", HTMLElement).textContent = status.workers ? `${format.count(status.workers, "worker")} at work` : "No worker at work";
      redraw("crawls", status.crawls.map(crawlPanel), "No crawl has run on this database.");
      const drifting = (/** @type {Template} */ template) => Number(template.status === "drifting");
      // What needs mending must not wait below twenty crawls.
      const unfit = [...new Set(status.templates.filter(drifting).map((template) => template.name))];
      const notice = byId("drift-notice", HTMLElement);
      notice.textContent = `${format.count(unfit.length, "template")} drifting: ${unfit.join(", ")}`;
      notice.hidden = unfit.length === 0;
      redraw("templates", status.templates.toSorted((a, b) => drifting(b) - drifting(a)).map(templatePanel),
        "No template has been checked yet. Crawls with --template and named sources report here when their site changes.");
    } catch (error) {
      showProblem(error);
    }
  }
}

/**
 * Replaces a list's panels, keeping what is unfolded and focused.
 * @param {string} id
 * @param {HTMLElement[]} panels
 * @param {string} empty
 */
function redraw(id, panels, empty) {
  const list = byId(id, HTMLElement);
  const open = [...list.querySelectorAll("details")].filter((details) => details.open).map((details) => details.id);
  const focused = document.activeElement?.closest("details")?.id;
  list.replaceChildren(...(panels.length ? panels : [h("p", { class: "panel muted" }, empty)]));
  for (const details of list.querySelectorAll("details")) {
    details.open = open.includes(details.id);
    if (details.id === focused) details.querySelector("summary")?.focus();
  }
}

/** @param {Crawl} crawl */
function crawlPanel(crawl) {
  /** @type {Record<string, string[]>} */
  const states = {
    running: ["Running", ""],
    paused: ["Paused", "warning"],
    failed: ["Failed", "bad"],
    finished: ["Finished", "plain"],
    limited: ["Reached its page limit", "warning"],
    replaced: ["Replaced by a refresh", "plain"],
  };
  const [label, tone] = states[crawl.state] ?? [crawl.state, "plain"];
  const visited = crawl.done + crawl.failed + crawl.skipped;
  const figures = { [crawl.template ? "Records" : "Products"]: crawl.items, "Pages read": crawl.done, Waiting: crawl.waiting, Failed: crawl.failed, Skipped: crawl.skipped };
  const facts = [
    `Crawl ${crawl.id}`,
    `started ${format.moment(crawl.started_at)}`,
    crawl.finished_at && `took ${format.duration(Date.parse(crawl.finished_at) - Date.parse(crawl.started_at))}`,
    crawl.template && `template ${crawl.template}`,
    crawl.state === "paused" && "its command or a worker resumes it",
    crawl.state === "failed" && (crawl.done ? `no page gave a ${crawl.template ? "record" : "product"}` : "no page could be read"),
  ];
  const others = crawl.urls.length > 3 ? ` and ${crawl.urls.length - 3} more` : "";
  return h("article", { class: "panel" },
    h("div", { class: "toolbar" }, h("h2", {}, crawl.urls.slice(0, 3).join(", ") + others), h("span", { class: `badge ${tone}` }, label)),
    h("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    ["running", "paused"].includes(crawl.state) && h("progress", { value: String(visited), max: String(visited + crawl.waiting || 1), "aria-label": "Pages visited" }),
    h("dl", {}, ...Object.entries(figures).map(([name, number]) =>
      h("div", {}, h("dt", {}, name), h("dd", { class: number === 0 ? "zero" : name === "Failed" ? "bad" : "" }, number.toLocaleString())))),
    crawl.causes.length > 0 && h("details", { id: `causes-${crawl.id}` }, h("summary", {}, "Causes and examples"),
      h("table", {},
        h("thead", {}, h("tr", {}, h("th", {}, "Cause"), h("th", { class: "number" }, "Pages"), h("th", {}, "For example"))),
        h("tbody", {}, ...crawl.causes.map((cause) => h("tr", {}, h("td", {}, cause.cause),
          h("td", { class: "number" }, cause.pages.toLocaleString()),
          h("td", {}, cause.example, !cause.detail?.startsWith(cause.cause) && cause.detail && h("p", { class: "muted" }, cause.detail))))))));
}

/** @param {Template} template */
function templatePanel(template) {
  /** @type {Record<string, string[]>} */
  const states = { ok: ["Fits", ""], drifting: ["Drifting", "bad"], repaired: ["Repaired", "warning"] };
  const [label, tone] = states[template.status] ?? [template.status, "plain"];
  return h("article", { class: "panel" },
    h("div", { class: "toolbar" }, h("h2", {}, template.name), h("span", { class: `badge ${tone}` }, label)),
    h("p", { class: "muted" }, `Checked ${format.moment(template.checked_at)}${template.site ? ` on ${template.site}` : ""}`),
    template.report && h("pre", {}, template.report),
    template.suggestion && h("details", { id: `suggestion-${template.name}-${template.site}` },
      h("summary", {}, "Suggested repair"), h("pre", {}, template.suggestion)));
}
