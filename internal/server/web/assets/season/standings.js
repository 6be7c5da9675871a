// A season's standings as the daemon gives them, and the words and colours that the pages show them in.

/** @import { Race, Row } from "../../racefeed.js" */

import { palette } from "../lib/identity.js";
import { pointsText } from "../lib/words.js";

/**
 * @typedef {object} Session
 * @property {string} race Its key.
 * @property {string} points The name of its points table.
 * @property {"counted" | "running" | "waiting" | "void" | "abandoned" | "missing"} state
 * @property {string} [name]
 * @property {Race["kind"]} [kind]
 * @property {string} [track]
 */

/** @typedef {{name?: string, sessions?: Session[]}} Round */
/** @typedef {{points?: number, place?: number, dropped?: boolean, total?: number}} Score What one entry did in one round. */

/**
 * @typedef {object} Figures
 * @property {number} pos
 * @property {string} name
 * @property {number} points
 * @property {number} [wins]
 * @property {number} [adjusted]
 * @property {{points: number, round?: number, reason?: string}[]} [adjustments]
 * @property {number} [points_change]
 * @property {number} [pos_change]
 * @property {Score[]} rounds
 */

/** @typedef {Figures & Pick<Row, "class" | "team" | "color" | "logo" | "photo" | "country" | "number" | "code" | "surname">} Entry A driver or a team. */

/**
 * @typedef {object} Standings
 * @property {string} season
 * @property {string} [title]
 * @property {"drivers" | "teams"} of
 * @property {string[]} [classes]
 * @property {number} after The last round that has a session which counts.
 * @property {boolean} [live] Whether a session that is still running is counted.
 * @property {Round[]} rounds
 * @property {Entry[]} standings
 * @property {Record<string, number>} [scored] The points of each racer in the race that was asked about.
 * @property {string[][]} [alike]
 */

/** @typedef {{name: string, title?: string, rounds: number, races: string[]}} ListedSeason */
/** @typedef {Entry & {colour: string}} ColouredEntry */

/** What to say of a session that is not simply counted. */
export const STATES = { counted: "", running: "running", waiting: "not started", void: "void", abandoned: "abandoned, not declared", missing: "no result" };

/** @param {number} points */
export const signed = (points) => (points < 0 ? "−" : "+") + pointsText(Math.abs(points));

/** @type {(rounds: {name?: string}[], index: number) => string} */
export const roundName = (rounds, index) => rounds[index]?.name || `Round ${index + 1}`;

/** @param {string} season */
export const seasonRoute = (season) => `v1/seasons/${encodeURIComponent(season)}`;

/**
 * The entries of each class, each with its colour. A season without classes has one group, which has no name.
 * @param {Standings} standings
 * @returns {{name: string, entries: ColouredEntry[]}[]}
 */
export function byClass({ of, classes, standings }) {
  const racers = standings.map(({ name, team, color }) => /** @type {Row} */ ({ id: name, name, team: of === "teams" ? name : team, color }));
  const { ofRacer } = palette(racers);
  const entries = standings.map((entry, i) => ({ ...entry, colour: ofRacer(racers[i]) }));
  const classOf = (/** @type {Entry} */ entry) => (classes && entry.class) || "";
  return [...new Set(entries.map(classOf))].map((name) => ({ name, entries: entries.filter((entry) => classOf(entry) === name) }));
}
