// The side panel of the products view.

import { button, count, el, get, refill, sentence } from "./dom.js";
import { swatch } from "./fields.js";
import { act, data, go, onChange, place } from "./store.js";

/** @type {Record<string, number>} */
const COLOURS = { name: 0, price: 2, list_price: 3 };

/**
 * @param {string} path
 * @returns {number} -1 for a key that is not marked on the page
 */
export const productColour = (path) => COLOURS[path] ?? -1;

const panel = get("shop");

onChange(() => {
  if (panel.hidden) return;
  refill(panel, el("div", { class: "bar" }, el("h2", {}, "Products")), el("div", { class: "body" }, ...content()));
});

function content() {
  const page = data.products?.pages[place.page];
  if (!page) return [el("p", { class: "muted" }, "Looking for products…")];
  if (page.count === 0) {
    return [el("div", { class: "empty" }, el("b", {}, "Nothing for sale here"),
      el("p", {}, page.problem ? sentence(page.problem) : "On a shop's pages, names and prices are found without a template."))];
  }
  const marked = Object.keys(COLOURS).map((path) => ({ path, n: page.marks.filter((mark) => mark.path === path).length }));
  return [
    el("p", { class: "figure" }, el("b", {}, count(page.count, "product")), el("span", { class: "muted" }, ` on this ${page.kind}`)),
    el("ul", { class: "legend" }, ...marked.filter(({ n }) => n > 0).map(({ path, n }) =>
      el("li", {}, swatch(COLOURS[path]), el("span", { class: "grow" }, path), el("span", { class: "muted" }, `${n} marked`)))),
    el("p", { class: "muted" }, "These were found without a template, and Export gives them as they are. To correct them or add columns, make them fields."),
    button("Make them fields", async () => (await act({ op: "products" })) && go({ view: "page" }), { id: "adopt", class: "primary" }),
  ];
}
