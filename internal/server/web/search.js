import { get } from "./api.js";
import { byId, h, showProblem } from "./dom.js";
import * as format from "./format.js";
import { isUnavailable, nameOf, picture, priceTag } from "./offer.js";
import { hideProduct, showProduct } from "./product.js";

/** @import { Offer } from "./api.js" */
/** @typedef {{results: {offers: Offer[]}[], more: boolean, partial: boolean, shops: string[], currencies: string[]}} Answer */

const pageSize = 24;
const mostResults = 480;
const filterNames = ["currency", "min_price", "max_price", "shop"];

const form = byId("search", HTMLFormElement);
const queryBox = byId("q", HTMLInputElement);
const currencyBox = byId("currency", HTMLSelectElement);
const list = byId("results", HTMLOListElement);
const moreButton = byId("more", HTMLButtonElement);

let running = new AbortController();
let limit = pageSize;
/** The search on show, or null before the first. @type {string | null} */
let shown = null;

/** The address holds the whole state, so links, reloads and Back all work. */
export function startSearchPage() {
  const filters = byId("filters", HTMLDetailsElement);
  filters.open = matchMedia("(min-width: 48rem)").matches;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  byId("search-page", HTMLElement).addEventListener("change", (event) => {
    if (event.target === currencyBox && !currencyBox.value) clear(["min_price", "max_price"]);
    else form.requestSubmit();
  });
  byId("clear", HTMLElement).addEventListener("click", () => {
    clear(filterNames);
    queryBox.focus();
  });
  moreButton.addEventListener("click", async () => {
    const before = list.children.length;
    limit += pageSize;
    await load(searchOf(location));
    list.children[before]?.querySelector("a")?.focus();
  });
  list.addEventListener("click", openProduct);
  list.addEventListener("keydown", moveFocus);
  queryBox.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" || event.isComposing) return;
    event.preventDefault();
    list.querySelector("a")?.focus();
  });
  byId("product", HTMLDialogElement).addEventListener("close", () => {
    if (new URLSearchParams(location.search).has("product")) go(searchOf(location));
  });
  addEventListener("popstate", follow);
  follow();
}

/** @param {Location} address */
function searchOf(address) {
  const parameters = new URLSearchParams(address.search);
  parameters.delete("product");
  return parameters;
}

function submit() {
  const parameters = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (value) parameters.append(name, String(value));
  // A bound means nothing without a currency, so show which one it is taken in.
  const bounded = parameters.has("min_price") || parameters.has("max_price");
  if (bounded && !currencyBox.value && currencyBox.options.length > 1) parameters.set("currency", currencyBox.options[1].value);
  shown = null;
  go(parameters);
}

/** @param {string[]} names */
function clear(names) {
  const parameters = searchOf(location);
  for (const name of [...names, "currency"]) parameters.delete(name);
  go(parameters);
}

/** @param {URLSearchParams} parameters */
function go(parameters) {
  const search = parameters.size ? `?${parameters}` : "";
  if (search !== location.search) history.pushState(null, "", search || "./");
  follow();
}

function follow() {
  const parameters = searchOf(location);
  if (String(parameters) !== shown) {
    shown = String(parameters);
    limit = pageSize;
    for (const name of ["q", "min_price", "max_price"]) byId(name, HTMLInputElement).value = parameters.get(name) ?? "";
    byId("sort", HTMLSelectElement).value = parameters.get("sort") ?? "";
    document.title = queryBox.value ? `${queryBox.value} – websift` : "websift";
    load(parameters);
  }
  const product = new URLSearchParams(location.search).get("product");
  if (product) showProduct(product);
  else hideProduct();
}

/** @param {URLSearchParams} parameters */
async function load(parameters) {
  running.abort();
  const { signal } = (running = new AbortController());
  const query = parameters.get("q") ?? "";
  const filtered = filterNames.some((name) => parameters.has(name));
  const known = [...parameters].filter(([name]) => ["q", "sort", ...filterNames].includes(name));
  byId("clear", HTMLElement).hidden = !filtered;
  list.ariaBusy = "true";
  try {
    /** @type {Answer} */
    const answer = await get(`search?${new URLSearchParams([...known, ["group", "true"], ["limit", String(limit)]])}`, signal);
    // The choices are those of the unfiltered search, or choosing one would hide the rest.
    showChoices(filtered ? await get(`search?${new URLSearchParams({ q: query, limit: "1" })}`, signal) : answer, parameters);
    showResults(answer, query, filtered);
    showProblem(null);
  } catch (error) {
    if (signal.aborted) return;
    list.replaceChildren();
    byId("summary", HTMLElement).textContent = "";
    moreButton.hidden = true;
    showProblem(error);
  }
  list.ariaBusy = "false";
}

/**
 * @param {Answer} answer
 * @param {URLSearchParams} parameters
 */
function showChoices(answer, parameters) {
  const currencies = new Set([...answer.currencies, ...parameters.getAll("currency")]);
  currencyBox.replaceChildren(new Option("Any currency", ""),
    ...[...currencies].map((code) => new Option(code === "none" ? "Not stated" : code, code)));
  currencyBox.value = parameters.get("currency") ?? "";

  const chosen = parameters.getAll("shop");
  const focused = document.activeElement instanceof HTMLInputElement && document.activeElement.name === "shop" && document.activeElement.value;
  const shops = byId("shops", HTMLElement);
  shops.replaceChildren();
  for (const shop of [...new Set([...answer.shops, ...chosen])].sort()) {
    const box = h("input", { type: "checkbox", name: "shop", form: "search", value: shop });
    box.checked = chosen.includes(shop);
    shops.append(h("label", { title: shop }, box, h("span", {}, shop)));
    if (shop === focused) box.focus();
  }
}

/**
 * @param {Answer} answer
 * @param {string} query
 * @param {boolean} filtered
 */
function showResults(answer, query, filtered) {
  const found = answer.results.length;
  const amount = found ? `${answer.more ? "First " : ""}${format.count(found, "product")}` : "No products";
  byId("summary", HTMLElement).textContent = query ? `${amount} for “${query}”` : amount;

  const currencies = new Set(answer.results.map(({ offers }) => offers[0].currency));
  const hint = byId("hint", HTMLElement);
  if (!found && filtered) hint.textContent = "Nothing is left with these filters.";
  else if (!found && query) hint.textContent = "Try fewer words, or another name for it.";
  else if (!found) hint.replaceChildren("The database is empty. Fill it with ", h("code", {}, "websift crawl URL --db FILE"), ".");
  else if (answer.partial) hint.textContent = "No product has every word. These are the nearest.";
  else if (byId("sort", HTMLSelectElement).value && currencies.size > 1) hint.textContent = "Prices are sorted within each currency.";
  else hint.textContent = "";
  hint.hidden = !hint.textContent;

  list.replaceChildren(...answer.results.map(({ offers }) => card(offers)));
  moreButton.hidden = !answer.more || limit >= mostResults;
}

/** @param {Offer[]} offers */
function card(offers) {
  const [best] = offers;
  const parameters = searchOf(location);
  parameters.set("product", String(best.id));
  return h("li", {}, h("a", { class: "card", href: `?${parameters}` },
    picture(offers),
    h("h2", { dir: "auto", title: nameOf(best) }, nameOf(best)),
    priceTag(best),
    h("p", { class: "shop" }, best.shop),
    h("p", { class: "badges" },
      isUnavailable(best) && h("span", { class: "badge bad" }, offers.every(isUnavailable) ? format.availability(best.availability ?? "") : "Cheapest unavailable"),
      offers.length > 1 && h("span", { class: "badge" }, format.count(offers.length, "offer")))));
}

/** @param {MouseEvent} event */
function openProduct(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(new URL(link.href).searchParams);
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const links = [...list.querySelectorAll("a")];
  const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  if (!(event.key in steps) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = links.findIndex((link) => link === event.target) + steps[event.key];
  (next < 0 ? queryBox : links[next])?.focus();
}
