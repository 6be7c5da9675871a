// The chart of gaps by lap.

/** @import { Row } from "../../racefeed.js" */
/** @import { Lap } from "./archive.js" */

import { formatClock } from "../../racefeed.js";
import { byId, svg } from "../lib/dom.js";
import { tag } from "../lib/identity.js";
import { lapTicks, ticks } from "../lib/ticks.js";

const PAD = { left: 46, right: 46, top: 10, bottom: 26 };
const LABEL_HEIGHT = 12;
const GAP_STEPS_S = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600];
/** The share of the field that the automatic range holds. */
const MOST = 0.8;

/** @typedef {{row: Row, points: [lap: number, seconds: number][]}} Line */

/**
 * Each racer's time behind the first of these racers to complete each lap.
 * @param {Row[]} rows
 * @param {Map<string, Lap[]>} laps
 * @returns {Line[]}
 */
export function gapLines(rows, laps) {
  const timed = rows.map((row) => (laps.get(row.id) ?? []).filter((lap) => lap.gap_ms !== undefined));
  /** @type {Map<number, number>} */
  const least = new Map();
  for (const { lap, gap_ms = 0 } of timed.flat()) least.set(lap, Math.min(gap_ms, least.get(lap) ?? Infinity));
  /** @type {Line[]} */
  const lines = rows.map((row, i) => ({ row, points: timed[i].map(({ lap, gap_ms = 0 }) => [lap, (gap_ms - (least.get(lap) ?? 0)) / 1000]) }));
  return lines.filter((line) => line.points.length);
}

/** @param {Line} line */
const end = (line) => line.points[line.points.length - 1];

/**
 * @param {Line[]} lines
 * @param {string} range Seconds, "auto" or "all".
 */
function depthOf(lines, range) {
  const worst = lines.map((line) => line.points.reduce((most, [, gap]) => Math.max(most, gap), 1)).sort((a, b) => a - b);
  return Number(range) || 1.05 * worst[range === "all" ? worst.length - 1 : Math.ceil(MOST * worst.length) - 1];
}

/**
 * @param {Line[]} lines In position order.
 * @param {string} range
 * @param {import("../lib/identity.js").Palette} colours
 * @param {string | undefined} selected
 */
export function drawChart(lines, range, colours, selected) {
  const chart = byId("chart");
  const drawable = lines.some((line) => line.points.length > 1);
  byId("chart-empty").hidden = drawable;
  chart.toggleAttribute("hidden", !drawable);
  if (!drawable) return chart.replaceChildren();

  const { width, height } = chart.getBoundingClientRect();
  const [plotWidth, plotHeight] = [Math.max(1, width - PAD.left - PAD.right), Math.max(1, height - PAD.top - PAD.bottom)];
  const first = Math.min(...lines.map((line) => line.points[0][0]));
  const last = Math.max(...lines.map((line) => end(line)[0]));
  const depth = depthOf(lines, range);
  const x = (/** @type {number} */ lap) => Math.round(10 * (PAD.left + (plotWidth * (lap - first)) / (last - first))) / 10;
  const y = (/** @type {number} */ gap) => Math.round(10 * (PAD.top + (plotHeight * gap) / depth)) / 10;

  const grid = ticks(0, depth, GAP_STEPS_S, 6).flatMap((gap) => [
    svg("path", { class: "grid", d: `M${PAD.left} ${y(gap)}h${plotWidth}` }),
    svg("text", { class: "axis gap", x: PAD.left - 6, y: y(gap) + 4 }, depth < 180 ? `${gap} s` : formatClock(1000 * gap)),
  ]);
  const axis = lapTicks(first, last, 8).map((lap) => svg("text", { class: "axis lap", x: x(lap), y: height - 8 }, String(lap)));

  // The selected racer, then the leaders, have first call on room for a label, and are drawn on top.
  const ranked = [...lines].sort((a, b) => Number(b.row.id === selected) - Number(a.row.id === selected));
  const emphasis = (/** @type {Row} */ row) => (!selected ? "" : row.id === selected ? "selected" : "faded");
  /** @type {number[]} */
  const taken = [];
  const labels = ranked.flatMap((line) => {
    const [lap, gap] = end(line);
    const crowded = taken.some((other) => Math.abs(other - y(gap)) < LABEL_HEIGHT);
    if (gap > depth || crowded || (line.row.status === "retired" && lap < last)) return [];
    taken.push(y(gap));
    const style = `fill: ${colours.ofRacer(line.row)}`;
    return [svg("text", { class: `label ${emphasis(line.row)}`, x: x(last) + 6, y: y(gap) + 4, style }, tag(line.row))];
  });
  // An inner svg clips the lines that leave the range.
  const plot = svg("svg", { width, height: PAD.top + plotHeight }, ...ranked.reverse().map(({ row, points }) => svg("path", {
    class: `trace ${emphasis(row)}`,
    "data-id": row.id,
    style: `stroke: ${colours.ofRacer(row)}`,
    // The last step of no length draws a dot for a racer with one lap.
    d: `M${points.map(([lap, gap]) => `${x(lap)} ${y(gap)}`).join("L")}h0`,
  })));
  chart.classList.toggle("dense", last - first > 30);
  chart.replaceChildren(...grid, ...axis, plot, ...labels);
}
