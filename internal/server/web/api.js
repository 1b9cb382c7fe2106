import { byId, showProblem } from "./dom.js";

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
 * @property {boolean} buyable
 * @property {string} last_seen
 * @property {string | null} gone_at
 */

/** @typedef {{price: string, currency: string | null, seen_at: string}} PricePoint */
/** @typedef {Offer & {history: PricePoint[]}} TrackedOffer */

const retryMilliseconds = 1500;

/**
 * Asks the server until it answers, and asks the user for the token if it wants one.
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(path, signal) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
    const response = await fetch(`api/v1/${path}`, { headers, signal }).catch(() => null);
    const body = await response?.json().catch(() => null);
    signal?.throwIfAborted();
    // A proxy answers for a server that is down, but not in JSON.
    if (!response || !body && [502, 503, 504].includes(response.status)) {
      showProblem(new Error("The server does not answer. Is websift serve still running?"), "server");
      await new Promise((resolve) => setTimeout(resolve, retryMilliseconds));
      continue;
    }
    showProblem(null, "server");
    if (response.ok && body) return body;
    if (response.status !== 401) throw new Error(body?.error ?? `The server answered with status ${response.status}.`);
    // Another request may have had the token typed meanwhile.
    if (token === sessionStorage.getItem("token")) await askForToken(token !== null);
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
  sessionStorage.setItem("token", input.value.trim());
}
