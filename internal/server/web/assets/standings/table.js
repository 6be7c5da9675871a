// A season's table, as the graphic divides and describes it.

/** @import { Identity } from "../../racefeed.js" */
/** @import { StyledText } from "../lib/dom.js" */
/** @import { Entry, Standings } from "../season/standings.js" */
/** @import { Session } from "../season/standings.js" */

import { pointsText } from "../lib/words.js";

/** @typedef {Entry & Identity} Contender */

/**
 * Every line, with what a racer needs to be given its colour.
 * @param {Standings} table
 * @returns {Contender[]}
 */
export const contenders = ({ standings, classes }) => standings.map((row) => ({ ...row, id: `${row.class ?? ""}/${row.name}`, class_pos: classes && row.pos }));

/**
 * Each class's championship, or only that of the class that is wanted.
 * @param {Standings} table
 * @param {string} [only]
 * @returns {{className?: string, field: Contender[]}[]}
 */
export function championships(table, only) {
  const rows = contenders(table).filter((row) => !only || row.class?.toLowerCase() === only.toLowerCase());
  if (!table.classes) return rows.length ? [{ field: rows }] : [];
  return [...new Set(rows.map((row) => row.class))].map((className) => ({ className, field: rows.filter((row) => row.class === className) }));
}

/** @param {Standings} table */
export const titleOf = ({ of }) => (of === "teams" ? "Teams’ championship" : "Drivers’ championship");

/** @param {Session} session Whether it leads up to a round's race, and does not take its place. */
const isPreliminary = ({ kind, points }) => (kind === "practice" || kind === "qualifying") && points !== "race";

/**
 * How far the season has got. It is never called final, since a league may add its rounds as it goes.
 * @param {Pick<Standings, "after" | "live" | "rounds">} table
 */
export function stage({ after, live, rounds }) {
  if (!after) return "Before round 1";
  const { sessions = [] } = rounds[after - 1];
  // A race can join its round only once it has loaded, so a round that has had nothing but qualifying is still to be decided.
  const isOver = !live && !sessions.every(isPreliminary) && !sessions.some(({ state }) => state === "waiting" || state === "running");
  return isOver ? `After round ${after}` : `During round ${after}`;
}

/** @param {Entry} row */
export const gainText = ({ points_change = 0 }) => (points_change ? `${points_change > 0 ? "+" : ""}${pointsText(points_change)}` : "");

/**
 * The places gained or lost. The style sheet adds the arrow.
 * @param {Entry} row
 * @returns {StyledText}
 */
export const movement = ({ pos_change = 0 }) => (pos_change ? { text: Math.abs(pos_change), tone: pos_change > 0 ? "gain" : "loss" } : {});
