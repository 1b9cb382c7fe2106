import { get } from "./api.js";
import { priceChart } from "./chart.js";
import { byId, h, showProblem, webAddress } from "./dom.js";
import * as format from "./format.js";
import { nameOf, picture, priceTag } from "./offer.js";

/** @import { Offer, TrackedOffer } from "./api.js" */

const dialog = byId("product", HTMLDialogElement);
let running = new AbortController();

export function hideProduct() {
  running.abort();
  dialog.close();
}

/** @param {string} id */
export async function showProduct(id) {
  running.abort();
  const { signal } = (running = new AbortController());
  try {
    /** @type {{product: Offer, offers: TrackedOffer[]}} */
    const { product, offers } = await get(`products/${encodeURIComponent(id)}`, signal);
    const facts = [product.brand, product.sku && `SKU ${product.sku}`, format.count(offers.length, "offer")];
    byId("product-body", HTMLElement).replaceChildren(
      h("div", { class: "heading" }, picture([product, ...offers]),
        h("div", {}, h("h2", { id: "product-name", dir: "auto" }, nameOf(product)),
          h("p", { class: "muted" }, facts.filter(Boolean).join(" · ")))),
      ...(product.gone_at ? [h("p", { class: "bad" }, `${product.shop} has not offered this since ${format.day(product.gone_at)}.`)] : []),
      h("ol", { class: "offers", "aria-label": "Offers" }, ...offers.map((offer) => offerColumn(offer, offers))),
      ...histories(offers));
    if (!dialog.open) dialog.showModal();
  } catch (error) {
    if (!signal.aborted) showProblem(error, "product");
  }
}

/**
 * Whether no offer in its currency can be bought for less, and some other is worse.
 * @param {Offer} offer
 * @param {Offer[]} offers
 */
function isLowest(offer, offers) {
  if (!offer.buyable || offer.price === null || offer.currency === null) return false;
  const prices = offers.filter((other) => other.price !== null && other.currency === offer.currency)
    .map((other) => other.buyable ? Number(other.price) : Infinity);
  return Number(offer.price) === Math.min(...prices) && Number(offer.price) < Math.max(...prices);
}

/**
 * @param {TrackedOffer} offer
 * @param {TrackedOffer[]} offers
 */
function offerColumn(offer, offers) {
  const lowest = isLowest(offer, offers);
  const href = webAddress(offer.url);
  return h("li", lowest ? { class: "lowest" } : {},
    h("p", { class: "shop", title: offer.shop }, offer.shop),
    lowest && h("p", { class: "badge" }, offers.every((other) => other.currency === offer.currency) ? "Lowest" : `Lowest in ${offer.currency}`),
    priceTag(offer),
    h("p", { class: "listed", dir: "auto" }, offers.some((other) => other.name !== offer.name) && nameOf(offer)),
    offer.availability && h("p", { class: offer.buyable ? "muted" : "bad" }, format.availability(offer.availability)),
    h("p", { class: "muted" }, `Seen ${format.day(offer.last_seen)}`),
    href && h("a", { class: "button", href, target: "_blank", rel: "noopener noreferrer", "aria-label": `Go to shop ${offer.shop}` }, "Go to shop ↗"));
}

/**
 * One chart a currency: amounts in different ones never share an axis.
 * @param {TrackedOffer[]} offers
 */
function histories(offers) {
  const currencies = new Set(offers.flatMap((offer) => offer.history.map((point) => point.currency)));
  return [...currencies].map((currency) => {
    const series = offers.flatMap((offer, colour) => {
      const points = offer.history.filter((point) => point.currency === currency);
      const next = offer.history[offer.history.findLastIndex((point) => point.currency === currency) + 1];
      return points.length ? [{ name: offer.shop, colour, points, until: next?.seen_at ?? offer.last_seen }] : [];
    });
    const title = currencies.size > 1 ? `Price history in ${currency ?? "an unstated currency"}` : "Price history";
    if (series.every(({ points }) => points.length === 1)) {
      const since = Math.min(...series.map(({ points }) => Date.parse(points[0].seen_at)));
      return h("section", {}, h("h3", {}, title), h("p", { class: "muted" }, `No change since it was first seen on ${format.day(since)}.`));
    }
    const rows = series.flatMap(({ name, points }) => points.map((point) => ({ name, ...point })))
      .sort((a, b) => Date.parse(b.seen_at) - Date.parse(a.seen_at));
    return h("section", {}, h("h3", {}, title), priceChart(series, currency, Math.min(820, innerWidth - 80)),
      h("details", {}, h("summary", {}, "Show as a table"),
        h("table", {},
          h("thead", {}, h("tr", {}, h("th", {}, "Since"), h("th", {}, "Shop"), h("th", { class: "number" }, "Price"))),
          h("tbody", {}, ...rows.map((row) => h("tr", {}, h("td", {}, format.moment(row.seen_at)), h("td", {}, row.name),
            h("td", { class: "number" }, format.price(row.price, currency))))))));
  });
}
