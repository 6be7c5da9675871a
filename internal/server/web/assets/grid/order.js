// The order in which the field starts.

/** @import { Race, Row } from "../../racefeed.js" */

import { isRace } from "../lib/session.js";

/** @typedef {{title: string, rows: Row[], pole?: string}} Order `pole` is what to call the first place, if these are places on a grid. */

const GRID = { title: "Starting grid", pole: "Pole position" };

/** @param {Race} race */
export const beforeGo = (race) => race.phase === "waiting" || race.phase === "countdown";

/**
 * The rows in grid order, each with its place on the grid as `pos`. A racer that joined late has none, and is left out.
 * Where the grid is not known, the present order stands in, under a title that says what it is.
 * @param {{race: Race, standings: Row[]}} state
 * @returns {Order}
 */
export function startingOrder({ race, standings }) {
  if (race.unordered) return { title: "Entry list", rows: standings };
  if (race.kind === "qualifying") return { title: "Provisional grid", pole: "Provisional pole", rows: standings };
  if (!isRace(race)) return { title: "Running order", rows: standings };
  if (beforeGo(race) && !standings.every((row) => row.grid)) return { ...GRID, rows: standings };
  const rows = standings.flatMap((row) => (row.grid ? [{ ...row, pos: row.grid }] : [])).sort((a, b) => a.pos - b.pos);
  if (!rows.length) return { title: "Running order", rows: standings };

  /** @type {Map<string | undefined, number>} */
  const counted = new Map();
  for (const row of rows.filter((member) => member.class_pos)) {
    row.class_pos = (counted.get(row.class) ?? 0) + 1;
    counted.set(row.class, row.class_pos);
  }
  return { ...GRID, rows };
}
