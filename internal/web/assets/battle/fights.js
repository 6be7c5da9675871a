// Which fight to show, and which way it is going.

/** @import { Row } from "../../racefeed.js" */
/** @import { Reading } from "../lib/dom.js" */

import { formatTime } from "../../racefeed.js";

/** A fight stays at least this long, so that it can be read. */
const DWELL_MS = 8000;
/** After that, another takes over if its interval is under this share of the present one. */
const CLOSER_BY = 0.7;
/** The fight on air may stretch this far beyond the limit, so that one at the limit does not blink. */
const SLACK = 1.25;
/** Lap times closer than this say nothing about a trend. */
const LEVEL_MS = 50;
/** Lap times that differ by more than this share have a stop or a mishap in them, and say nothing either. */
const MISHAP = 0.04;

/** @typedef {{ahead: Row, behind: Row, ms: number}} Fight */

/**
 * Neighbours in the order who are both out racing, closest first. Where there are classes, within each.
 * @param {Row[]} standings
 * @returns {Fight[]}
 */
export function fights(standings) {
  const racing = (/** @type {Row} */ row) => row.status === "running" && !row.pit && !row.stale;
  /** @type {Map<string | undefined, Row>} */
  const lastOfClass = new Map();
  return standings.flatMap((behind, i) => {
    const ahead = behind.class_pos ? lastOfClass.get(behind.class) : standings[i - 1];
    const ms = behind.class_pos ? behind.class_int_ms : behind.int_ms;
    lastOfClass.set(behind.class, behind);
    return ahead && ms !== undefined && racing(ahead) && racing(behind) ? [{ ahead, behind, ms }] : [];
  }).sort((a, b) => a.ms - b.ms);
}

/**
 * @param {Fight} fight
 * @param {string | undefined} id
 */
export const involves = (fight, id) => fight.ahead.id === id || fight.behind.id === id;

/**
 * Returns a function that picks from each tick's fights, and does not flit between them.
 * @param {number} withinMs
 */
export function director(withinMs) {
  /** @type {Fight | undefined} */
  let last;
  let since = 0;
  /** The same two, whichever leads. */
  const onAir = (/** @type {Fight} */ fight) => involves(fight, last?.ahead.id) && involves(fight, last?.behind.id);

  /**
   * @param {Fight[]} all Closest first.
   * @param {string | undefined} focus A racer whose fight comes before any other.
   * @param {number} now
   */
  return (all, focus, now) => {
    const close = all.filter((fight) => fight.ms <= withinMs * (onAir(fight) ? SLACK : 1));
    const focused = close.filter((fight) => involves(fight, focus));
    const candidates = focused.length ? focused : close;
    const present = candidates.find(onAir);
    const stays = present && (now - since < DWELL_MS || candidates[0].ms >= CLOSER_BY * present.ms);
    if (!stays) since = now;
    last = stays ? present : candidates.at(0);
    return last;
  };
}

/**
 * The feed's confirmed rate while the two are near enough to have one, and otherwise that of their last laps.
 * @param {Fight} fight
 * @returns {Reading}
 */
export function trend({ ahead, behind }) {
  const rival = behind.rival?.id === ahead.id ? behind.rival : ahead.rival?.id === behind.id ? ahead.rival : undefined;
  /** @type {(closing: boolean, rate: string) => Reading} */
  const reading = (closing, rate) => ({ text: `${closing ? "CLOSING" : "SEPARATING"} ${rate}`, tone: closing ? "gain" : "loss" });
  if (rival?.trend) return reading(rival.trend === "closing", `${rival.rate_mps?.toFixed(1)} m/s`);
  if (rival) return { text: `${Math.round(rival.dist_m)} m APART`, tone: "dim" };
  const gainMs = lapGain(behind, ahead);
  const telling = Math.abs(gainMs) >= LEVEL_MS && Math.abs(gainMs) <= MISHAP * (ahead.last_lap_ms ?? 0);
  return telling ? reading(gainMs > 0, `${formatTime(Math.abs(gainMs), 2)} s/lap`) : {};
}

/**
 * How much quicker one racer was than another over the lap that both last completed, or 0.
 * @param {Row} row
 * @param {Row} other
 */
export const lapGain = (row, other) =>
  row.lap === other.lap && row.last_lap_ms && other.last_lap_ms ? other.last_lap_ms - row.last_lap_ms : 0;
