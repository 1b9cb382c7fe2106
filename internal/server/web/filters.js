import { byId, h } from "./dom.js";
import * as format from "./format.js";

/** @typedef {{name: string, offers: number}} Count */
/** @typedef {{shops: Count[], currencies: Count[]}} Counts */

/**
 * Offers every shop and currency of the matches, and those that are chosen.
 * @param {Counts} counts
 * @param {URLSearchParams} parameters
 */
export function showChoices(counts, parameters) {
  const currency = byId("currency", HTMLSelectElement);
  currency.replaceChildren(new Option("Any currency", ""),
    ...withChosen(counts.currencies, parameters.getAll("currency")).map(({ name, offers }) =>
      new Option(`${name === "none" ? "Not stated" : name} (${offers.toLocaleString()})`, name)));
  currency.value = parameters.get("currency") ?? "";

  const chosen = parameters.getAll("shop");
  const focused = document.activeElement instanceof HTMLInputElement && document.activeElement.name === "shop" && document.activeElement.value;
  const shops = byId("shops", HTMLElement);
  shops.replaceChildren();
  for (const { name, offers } of withChosen(counts.shops, chosen).sort((a, b) => a.name.localeCompare(b.name))) {
    const box = h("input", { type: "checkbox", name: "shop", form: "search", value: name });
    box.checked = chosen.includes(name);
    shops.append(h("label", { title: `${name}: ${format.count(offers, "offer")}` }, box, h("span", {}, name),
      h("small", { class: "muted" }, offers.toLocaleString())));
    if (name === focused) box.focus();
  }
}

/**
 * @param {Count[]} counts
 * @param {string[]} chosen
 */
function withChosen(counts, chosen) {
  const missing = chosen.filter((name) => !counts.some((count) => count.name === name));
  return [...counts, ...missing.map((name) => ({ name, offers: 0 }))];
}
