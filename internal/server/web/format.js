/**
 * Writes an exact amount in the reader's way, with the shop's decimals.
 * @param {string | null} amount
 * @param {string | null} currency
 */
export function price(amount, currency) {
  if (amount === null) return "No price";
  const decimals = Math.min(amount.split(".")[1]?.length ?? 0, 20);
  const format = new Intl.NumberFormat(undefined, {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    ...(currency && /^[A-Z]{3}$/.test(currency) ? { style: "currency", currency } : {}),
  });
  return format.format(/** @type {Intl.StringNumericLiteral} */ (amount));
}

/** @param {string | number} time */
export function day(time) {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** @param {string | number} time */
export function shortDay(time) {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "short" });
}

/** @param {string | number} time */
export function clock(time) {
  return new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });
}

/** @param {string | number} time */
export function moment(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  if (seconds < 120) return count(seconds, "second");
  return seconds < 7200 ? count(Math.round(seconds / 60), "minute") : count(Math.round(seconds / 3600), "hour");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Turns schema.org's "OutOfStock" into "Out of stock".
 * @param {string} name
 */
export function availability(name) {
  return name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
