// A season's document, and what the control room and the editor both do to one.

/** @import { Race } from "../../racefeed.js" */

/** @typedef {{race: string, points?: string, multiplier?: number, fastest_lap?: boolean}} Session */
/** @typedef {{name?: string, sessions: Session[]}} Round */
/** @typedef {{driver?: string, team?: string, class?: string, points: number, round?: number, reason?: string}} Adjustment */

/**
 * @typedef {object} Season
 * @property {string} [title]
 * @property {Record<string, number[]>} [points]
 * @property {{points: number, within?: number}} [fastest_lap]
 * @property {number} [classified_pct]
 * @property {number} [best]
 * @property {number} [best_for_teams]
 * @property {Record<string, string>} [aliases]
 * @property {Adjustment[]} [adjustments]
 * @property {Round[]} rounds
 */

/** The first is what the daemon uses for a season that has no table of its own. */
export const USUAL_TABLES = Object.entries({
  "Formula 1": [25, 18, 15, 12, 10, 8, 6, 4, 2, 1],
  "MotoGP": [25, 20, 16, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
  "Top twenty": [20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
  "Top eight": [10, 8, 6, 5, 4, 3, 2, 1],
  "Top six": [10, 6, 4, 3, 2, 1],
});

/** The table of a session that belongs to a round and scores nothing. It is added to a season that needs it. */
export const NO_POINTS = "no points";

/** It leaves room for a number within the daemon's limit. */
const LONGEST_NAME = 56;

/**
 * @param {Season} season
 * @returns {Record<string, number[]>}
 */
export const tablesOf = (season) => ({ race: USUAL_TABLES[0][1], ...season.points });

/**
 * The name of a new season, such as "gt3-cup-2025" for "GT3 Cup 2025".
 * @param {string} title
 * @param {string[]} taken
 */
export function nameFor(title, taken) {
  const words = title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().slice(0, LONGEST_NAME).match(/[a-z0-9]+/g);
  const stem = words?.join("-") ?? "season";
  let name = stem;
  for (let n = 2; taken.includes(name); n++) name = `${stem}-${n}`;
  return name;
}

/**
 * The table that a session most likely scores by. One that is not a race scores nothing unless a table is named for its kind.
 * @param {Pick<Race, "kind" | "name">} race
 * @param {string[]} tables
 */
export function tableFor({ kind = "race", name = "" }, tables) {
  const matching = (/** @type {RegExp} */ pattern) => tables.find((table) => pattern.test(table));
  if (kind === "qualifying") return matching(/quali|pole/i) ?? NO_POINTS;
  if (kind === "practice") return matching(/practice/i) ?? NO_POINTS;
  if (kind === "time_attack") return matching(/time.?attack/i) ?? NO_POINTS;
  return tables.find((table) => table !== "race" && name.toLowerCase().includes(table.toLowerCase())) ?? "race";
}

/**
 * The index of the round that a session most likely belongs to: the latest, if that is at the same track, or else the one after it.
 * That may be an empty round, or one past the last.
 * @param {string | undefined} track
 * @param {{sessions?: {track?: string}[]}[]} rounds
 */
export function roundFor(track, rounds) {
  const latest = rounds.map(({ sessions = [] }) => sessions.length > 0).lastIndexOf(true);
  const sameTrack = track && rounds[latest]?.sessions?.some((session) => session.track?.toLowerCase() === track.toLowerCase());
  return sameTrack ? latest : latest + 1;
}

/**
 * Puts a session into a round. A round that is new or has no name is named after the track.
 * @template S
 * @param {{name?: string, sessions: S[]}[]} rounds
 * @param {number} index
 * @param {S} session
 * @param {string} [track]
 */
export function withSession(rounds, index, session, track = "") {
  const { name, sessions = [] } = rounds[index] ?? {};
  return [...rounds.slice(0, index), { name: name || track, sessions: [...sessions, session] }, ...rounds.slice(index + 1)];
}
