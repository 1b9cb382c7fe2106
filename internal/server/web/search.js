import { get } from "./api.js";
import { byId, h, showProblem } from "./dom.js";
import { showChoices } from "./filters.js";
import * as format from "./format.js";
import { nameOf, picture, priceTag } from "./offer.js";
import { listName, placeIn, rememberPlace, returnTo } from "./place.js";
import { hideProduct, showProduct } from "./product.js";

/** @import { Offer } from "./api.js" */
/** @typedef {{group: number, offers: Offer[], offer_count: number}} Hit */
/** @typedef {{results: Hit[], more: boolean, partial: boolean}} Answer */
/**
 * The search on show.
 * @typedef {object} Listing
 * @property {string} name its name in the history
 * @property {URLSearchParams} parameters
 * @property {AbortController} requests
 * @property {number} offset
 * @property {Map<number, Hit>} hits by group, since a crawl may move one between two pages
 */

const pageSize = 24;
const mostAtOnce = 1000;
const filterNames = ["currency", "min_price", "max_price", "shop"];

const form = byId("search", HTMLFormElement);
const queryBox = byId("q", HTMLInputElement);
const currencyBox = byId("currency", HTMLSelectElement);
const list = byId("results", HTMLOListElement);
const moreButton = byId("more", HTMLButtonElement);

/** @type {Listing | undefined} */
let shown;

/** The address holds the search and the open product, so links, reloads and Back all work. */
export function startSearchPage() {
  history.scrollRestoration = "manual";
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
    if (shown && list.ariaBusy !== "true" && await load(shown, pageSize)) list.children[before]?.querySelector("a")?.focus();
  });
  list.addEventListener("click", openProduct);
  list.addEventListener("keydown", moveFocus);
  queryBox.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" || event.isComposing) return;
    event.preventDefault();
    list.querySelector("a")?.focus();
  });
  // Following a link within the page would begin a new list.
  document.querySelector(".skip")?.addEventListener("click", (event) => {
    event.preventDefault();
    list.focus();
  });
  byId("product", HTMLDialogElement).addEventListener("close", closeProduct);
  addEventListener("popstate", follow);
  addEventListener("pagehide", leave);
  follow();
}

/** The parameters of the search in the address, without empty and foreign ones. */
function currentSearch() {
  const known = ["q", "sort", ...filterNames];
  return new URLSearchParams([...new URLSearchParams(location.search)].filter(([name, value]) => value && known.includes(name)));
}

/** @param {URLSearchParams} parameters */
function addressOf(parameters) {
  return parameters.size ? `?${parameters}` : "./";
}

function submit() {
  const parameters = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (value) parameters.append(name, String(value));
  // A bound means nothing without a currency, so show which one it is taken in.
  const bounded = parameters.has("min_price") || parameters.has("max_price");
  if (bounded && !currencyBox.value && currencyBox.options.length > 1) parameters.set("currency", currencyBox.options[1].value);
  go(parameters);
}

/** @param {string[]} names */
function clear(names) {
  const parameters = currentSearch();
  for (const name of [...names, "currency"]) parameters.delete(name);
  go(parameters);
}

/** @param {URLSearchParams} parameters */
function go(parameters) {
  const again = String(parameters) === String(currentSearch());
  history[again ? "replaceState" : "pushState"](null, "", addressOf(parameters));
  follow();
}

/** @param {MouseEvent} event */
function openProduct(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // One entry of the history serves all the products that are opened from a list.
  history[history.state?.forProduct ? "replaceState" : "pushState"]({ list: listName(), forProduct: true }, "", link.href);
  follow();
}

function closeProduct() {
  if (new URLSearchParams(location.search).has("product")) history.replaceState(history.state, "", addressOf(currentSearch()));
}

function leave() {
  if (shown?.offset) rememberPlace(shown.name, list);
}

function follow() {
  showProblem(null, "product");
  if (listName() !== shown?.name) showSearch();
  const product = new URLSearchParams(location.search).get("product");
  if (product) showProduct(product);
  else hideProduct();
}

async function showSearch() {
  leave();
  shown?.requests.abort();
  const parameters = currentSearch();
  const listing = (shown = { name: listName(), parameters, requests: new AbortController(), offset: 0, hits: new Map() });
  for (const name of ["q", "min_price", "max_price"]) byId(name, HTMLInputElement).value = parameters.get(name) ?? "";
  byId("sort", HTMLSelectElement).value = parameters.get("sort") ?? "";
  byId("clear", HTMLElement).hidden = !isFiltered(listing);
  document.title = queryBox.value ? `${queryBox.value} – websift` : "websift";

  // Counting takes longer than the first cards, which need not wait. A mistake shows with them.
  const choices = get(`search?${new URLSearchParams([...parameters, ["counts", "true"], ["limit", "1"]])}`, listing.requests.signal)
    .then((answer) => answer.counts, () => null)
    .then((counts) => shown === listing && showChoices(counts ?? { shops: [], currencies: [] }, parameters));
  const place = placeIn(listing.name);
  if (!await load(listing, Math.max(pageSize, place.cards))) return;
  if (place.scroll) await choices; // on a phone they stand above the cards
  if (shown === listing) returnTo(place, list);
}

/** @param {Listing} listing */
function isFiltered({ parameters }) {
  return filterNames.some((name) => parameters.has(name));
}

/**
 * Adds the next cards to those on show, and reports whether it could.
 * @param {Listing} listing
 * @param {number} count
 */
async function load(listing, count) {
  const { signal } = listing.requests;
  const end = listing.offset + count;
  list.ariaBusy = "true";
  try {
    for (let more = true; more && listing.offset < end;) {
      const page = { group: "true", offset: String(listing.offset), limit: String(Math.min(mostAtOnce, end - listing.offset)) };
      /** @type {Answer} */
      const answer = await get(`search?${new URLSearchParams([...listing.parameters, ...Object.entries(page)])}`, signal);
      addCards(listing, answer);
      showSummary(listing, answer);
      more = answer.more;
    }
    showProblem(null);
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    if (!listing.offset) {
      list.replaceChildren();
      byId("summary", HTMLElement).textContent = "";
      byId("hint", HTMLElement).hidden = moreButton.hidden = true;
    }
    showProblem(error);
    return false;
  } finally {
    if (!signal.aborted) list.ariaBusy = "false";
  }
}

/**
 * @param {Listing} listing
 * @param {Answer} answer
 */
function addCards(listing, { results, more }) {
  if (!listing.offset) list.replaceChildren();
  listing.offset += results.length;
  for (const hit of results) {
    if (!listing.hits.has(hit.group)) list.append(card(hit, listing.parameters));
    listing.hits.set(hit.group, hit);
  }
  moreButton.hidden = !more;
}

/**
 * @param {Listing} listing
 * @param {Answer} answer
 */
function showSummary(listing, answer) {
  const found = listing.hits.size;
  const query = listing.parameters.get("q");
  const amount = found ? `${answer.more ? "First " : ""}${format.count(found, "product")}` : "No products";
  byId("summary", HTMLElement).textContent = query ? `${amount} for “${query}”` : amount;

  const currencies = new Set([...listing.hits.values()].map(({ offers }) => offers[0].currency));
  const hint = byId("hint", HTMLElement);
  if (!found && isFiltered(listing)) hint.textContent = "Nothing is left with these filters.";
  else if (!found && query) hint.textContent = "Try fewer words, or another name for it.";
  else if (!found) hint.replaceChildren("The database is empty. Fill it with ", h("code", {}, "websift crawl URL --db FILE"), ".");
  else if (answer.partial) hint.textContent = "No product has every word. These are the nearest.";
  else if (listing.parameters.get("sort")?.includes("price") && currencies.size > 1) hint.textContent = "Prices are sorted within each currency.";
  else hint.textContent = "";
  hint.hidden = !hint.textContent;
}

/**
 * @param {Hit} hit
 * @param {URLSearchParams} search
 */
function card({ offers, offer_count: all }, search) {
  const [best] = offers;
  const passed = offers.length < all ? `${offers.length} of ` : "";
  return h("li", {}, h("a", { class: "card", href: `?${new URLSearchParams([...search, ["product", String(best.id)]])}` },
    picture(offers),
    h("h2", { dir: "auto", title: nameOf(best) }, nameOf(best)),
    priceTag(best),
    h("p", { class: "shop" }, best.shop),
    h("p", { class: "badges" },
      !best.buyable && h("span", { class: "badge bad" }, format.availability(best.availability ?? "")),
      all > 1 && h("span", { class: "badge" }, passed + format.count(all, "offer")))));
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
