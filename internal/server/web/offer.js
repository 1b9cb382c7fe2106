import { h, svg, webAddress } from "./dom.js";
import * as format from "./format.js";

/** @import { Offer } from "./api.js" */

/**
 * The first image that the offers have, or a placeholder if it does not load.
 * @param {Offer[]} offers
 */
export function picture(offers) {
  const placeholder = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9" }));
  const src = offers.map((offer) => webAddress(offer.image)).find(Boolean);
  if (!src) return h("div", { class: "picture" }, placeholder);
  const image = h("img", { loading: "lazy", alt: "", src });
  image.addEventListener("error", () => image.replaceWith(placeholder));
  return h("div", { class: "picture" }, image);
}

/** @param {Offer} offer */
export function priceTag(offer) {
  const reduced = offer.price !== null && Number(offer.list_price) > Number(offer.price);
  return h("p", { class: offer.buyable ? "price" : "price muted" },
    h("strong", offer.price === null ? { class: "muted" } : {}, format.price(offer.price, offer.currency)),
    reduced && h("s", {}, h("span", { class: "unseen" }, "was "), format.price(offer.list_price, offer.currency)));
}

/** @param {Offer} offer */
export function nameOf(offer) {
  return offer.name ?? offer.sku ?? "Unnamed product";
}
