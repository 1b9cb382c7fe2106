import { byId } from "./dom.js";

/**
 * @typedef {object} Offer
 * @property {number} id
 * @property {string} shop
 * @property {string | null} name
 * @property {string | null} price
 * @property {string | null} currency
 * @property {string | null} list_price
 * @property {string | null} url
 * @property {string | null} image
 * @property {string | null} sku
 * @property {string | null} brand
 * @property {string | null} availability
 * @property {string} last_seen
 */

/** @typedef {{price: string, currency: string | null, seen_at: string}} PricePoint */
/** @typedef {Offer & {history: PricePoint[]}} TrackedOffer */

/**
 * Asks the server, and asks the user for the token if the server wants one.
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(path, signal) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
    const response = await fetch(`api/v1/${path}`, { headers, signal }).catch((error) => {
      throw signal?.aborted ? error : new Error("The server does not answer. Is websift serve still running?");
    });
    if (response.ok) return response.json();
    if (response.status !== 401) {
      const body = await response.json().catch(() => ({}));
      throw new Error(body.error ?? `The server answered with status ${response.status}.`);
    }
    await askForToken(token !== null);
  }
}

/** @param {boolean} refused */
async function askForToken(refused) {
  const dialog = byId("sign-in", HTMLDialogElement);
  const input = byId("token", HTMLInputElement);
  byId("sign-in-note", HTMLElement).textContent = refused
    ? "That token was not accepted."
    : "It is the one that websift serve was started with. This tab remembers it.";
  if (!dialog.open) {
    input.value = "";
    dialog.showModal();
  }
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!input.value || !input.validity.valid) throw new Error("This server needs its token. Reload the page to enter it.");
  sessionStorage.setItem("token", input.value);
}
