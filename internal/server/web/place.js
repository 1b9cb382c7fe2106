/**
 * Remembers how far the reader has come in each list, for Back and reloads. The
 * browser cannot, because the list is gone by the time it would scroll.
 * @typedef {{cards: number, scroll: number, focus: number}} Place
 */

/** Names the list of the current history entry. An open product shares its list's name. */
export function listName() {
  if (!history.state?.list) history.replaceState({ list: String(Math.random()) }, "");
  return String(history.state.list);
}

/**
 * @param {string} name
 * @param {HTMLElement} list
 */
export function rememberPlace(name, list) {
  const cards = [...list.children];
  const place = { cards: cards.length, scroll: scrollY, focus: cards.findIndex((card) => card.contains(document.activeElement)) };
  sessionStorage.setItem(`place ${name}`, JSON.stringify(place));
}

/**
 * @param {string} name
 * @returns {Place}
 */
export function placeIn(name) {
  return JSON.parse(sessionStorage.getItem(`place ${name}`) ?? "null") ?? { cards: 0, scroll: 0, focus: -1 };
}

/**
 * @param {Place} place
 * @param {HTMLElement} list
 */
export function returnTo(place, list) {
  list.children[place.focus]?.querySelector("a")?.focus({ preventScroll: true });
  scrollTo(0, place.scroll);
}
