// Counts, times and names, as parts of a sentence.

import { formatTime } from "../../racefeed.js";

/**
 * Such as "1 lap" or "3 laps", or nothing without a number.
 * @param {number | undefined} n
 * @param {string} noun
 */
export const count = (n, noun) => (n === undefined ? "" : `${n} ${noun}${n === 1 ? "" : "s"}`);

/**
 * Such as "21.5 s" or "1:02.0".
 * @param {number} ms
 * @param {number} [precision]
 */
export function seconds(ms, precision = 1) {
  const time = formatTime(ms, precision);
  return time.includes(":") ? time : `${time} s`;
}

/**
 * Such as "93.5". Thirds of a point are cut short.
 * @param {number} points
 */
export const pointsText = (points) => String(Math.round(100 * points) / 100);

/**
 * Joins the parts that there are, as in "Spa · Race · Lap 3".
 * @param {(string | false | undefined)[]} parts
 */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/**
 * Wraps text in Unicode isolates, so that a right-to-left name cannot reorder the sentence around it.
 * @param {string | undefined} text
 */
export const isolate = (text) => `\u2068${text ?? ""}\u2069`;
