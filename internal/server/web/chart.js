import { h, svg } from "./dom.js";
import * as format from "./format.js";

/** @import { PricePoint } from "./api.js" */
/** @typedef {{name: string, colour: number, points: PricePoint[], until: string}} Series */

const height = 220;
const margin = { top: 12, right: 12, bottom: 28 };
const colours = 6;
const characterWidth = 7.5;
const twoDays = 48 * 3600 * 1000;

/**
 * Draws each shop's price as steps: a price holds until the next one is seen.
 * @param {Series[]} series
 * @param {string | null} currency
 * @param {number} width
 */
export function priceChart(series, currency, width) {
  const points = series.flatMap((one) => one.points);
  const times = [...points.map((point) => point.seen_at), ...series.map((one) => one.until)].map(Date.parse);
  const [start, end] = [Math.min(...times), Math.max(...times)];
  const ticks = roundTicks(points.map((point) => Number(point.price)));
  const labels = ticks.map((tick) => format.price(tick, currency));
  const [low, high] = [Number(ticks[0]), Number(ticks.at(-1))];
  const left = 16 + characterWidth * Math.max(...labels.map((label) => label.length));
  const right = width - margin.right;

  /** @param {string} time */
  const x = (time) => left + ((right - left) * (Date.parse(time) - start)) / (end - start || 1);
  /** @param {string} amount */
  const y = (amount) => margin.top + ((height - margin.top - margin.bottom) * (high - Number(amount))) / (high - low);
  const [first, middle, last] = dateLabels(start, end, right - left);

  const chart = svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Prices over time; the table below has the same figures" },
    ...ticks.flatMap((tick, i) => [
      svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, labels[i]),
    ]),
    svg("text", { class: "date", x: left, y: height - 6 }, first),
    svg("text", { class: "date", x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, middle),
    svg("text", { class: "date", x: right, y: height - 6, "text-anchor": "end" }, last),
    ...series.map((one) => {
      const steps = one.points.map((point, i) => `${i ? "H" : "M"}${x(point.seen_at)}${i ? "V" : " "}${y(point.price)}`);
      return svg("g", { class: `series-${one.colour % colours}` },
        svg("path", { d: `${steps.join("")}H${x(one.until)}` }),
        ...one.points.map((point) => svg("circle", { cx: x(point.seen_at), cy: y(point.price), r: 4.5 },
          svg("title", {}, `${one.name}: ${format.price(point.price, currency)} from ${format.moment(point.seen_at)}`))));
    }));
  const legend = series.map((one) => h("li", {}, h("span", { class: `swatch series-${one.colour % colours}` }), one.name));
  return h("figure", {}, chart, h("ul", { class: "legend" }, ...legend));
}

/**
 * Labels the start, middle and end of a time axis as fully as its width allows.
 * @param {number} start
 * @param {number} end
 * @param {number} width
 */
function dateLabels(start, end, width) {
  const full = end - start < twoDays ? format.moment : format.day;
  const short = format.day(start) === format.day(end) ? format.clock : format.shortDay;
  const choices = [[full(start), full((start + end) / 2), full(end)], [full(start), "", full(end)], [short(start), "", short(end)]];
  const fits = (/** @type {string[]} */ labels) => (labels.join("").length + 4) * characterWidth <= width;
  return choices.find(fits) ?? ["", "", short(end)];
}

/**
 * Returns a few round amounts that enclose all the given ones.
 * @param {number[]} amounts
 */
function roundTicks(amounts) {
  const [low, high] = [Math.min(...amounts), Math.max(...amounts)];
  const rough = (high - low || high || 1) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const first = Math.max(0, Math.ceil(low / step) - 1);
  const decimals = step >= 1 ? 0 : Math.min(20, Math.max(2, -Math.floor(Math.log10(step))));
  return Array.from({ length: Math.floor(high / step) + 2 - first }, (_, i) => ((first + i) * step).toFixed(decimals));
}
