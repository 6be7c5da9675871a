// What the state message does not hold: past laps, events and races. An edge has none of it.

/** @import { Connection, Race, RaceEvent, State } from "../../racefeed.js" */

import { address, ask } from "../lib/daemon.js";

/**
 * @typedef {object} Lap
 * @property {number} lap
 * @property {number} [ms]
 * @property {number} [t_ms]
 * @property {number} [gap_ms]
 * @property {{sector: number, ms: number}[]} splits
 * @property {boolean} [invalid]
 * @property {number} [pos]
 * @property {string} [tyre]
 * @property {string} [driver]
 * @property {boolean} [pit_in]
 * @property {boolean} [pit_out]
 */
/** @typedef {{laps: Map<string, Lap[]>, races: Race[]}} Archive */
/** @typedef {{laps?: Archive["laps"], races: Race[], events?: RaceEvent[]}} News What is absent has not changed. */

const PAUSE_MS = 2000;

/** @returns {{laps: Archive["laps"], events: RaceEvent[], lapsCursor: string, eventsCursor: string}} */
const nothingKnown = () => ({ laps: new Map(), events: [], lapsCursor: "0", eventsCursor: "0" });

/**
 * Keeps an archive up to date with a feed.
 * @param {Connection} feed
 * @param {(news: News) => void} onChange
 */
export function followArchive(feed, onChange) {
  /** @type {string | undefined} */
  let role;
  let [wanted, busy, notBefore, run, phase] = [true, false, 0, "", ""];
  /** All that the daemon has sent of this run. Its cursors let it leave that out next time. */
  let known = nothingKnown();
  const runOf = (/** @type {State} */ state) => `${state.epoch}/${state.race.run}`;

  /** @param {State} state */
  async function refresh(state) {
    role ??= (await ask(address("healthz"))).data?.role;
    if (!role || role === "edge") return;
    const get = async (/** @type {string} */ route, query = {}) => (await ask(address(route, { feed: state.feed, ...query }))).data;
    const before = known;
    wanted = false;
    const [laps, events, races] = await Promise.all([
      get("v1/laps", { run: state.race.run, since: before.lapsCursor }),
      get("v1/events", { run: state.race.run, since: before.eventsCursor }),
      get("v1/races"),
    ]);
    if (before !== known) return;
    if (!laps || !events || !races) {
      wanted = true;
      if (races) onChange({ races: races.races });
      return;
    }
    /** @type {{id: string, kept?: number, laps: Lap[]}[]} */
    const racers = laps.racers;
    known = {
      laps: new Map(racers.map(({ id, kept = 0, laps }) => [id, [...(before.laps.get(id) ?? []).slice(0, kept), ...laps]])),
      events: [...before.events.slice(0, events.kept ?? 0), ...events.events],
      lapsCursor: laps.cursor,
      eventsCursor: events.cursor,
    };

    // These routes are never delayed, so what this page has yet to reach is held back here.
    const clock = (feed.state ?? state).race.t_ms ?? 0;
    const past = (/** @type {{t_ms?: number}} */ { t_ms = Infinity }) => t_ms <= clock;
    // A lap that the game told of after a late join has a time, but no place on the clock.
    const driven = (/** @type {Lap} */ lap) => past(lap) || (lap.t_ms === undefined && lap.ms !== undefined);
    onChange({ laps: new Map([...known.laps].map(([id, laps]) => [id, laps.filter(driven)])), races: races.races, events: known.events.filter(past) });
  }

  feed.on("event", () => {
    wanted = true;
  });
  feed.on("connection", () => {
    [wanted, role] = [true, undefined];
  });
  feed.on("state", (state) => {
    if (runOf(state) !== run) [wanted, known, notBefore] = [true, nothingKnown(), 0];
    wanted ||= state.race.phase !== phase;
    [run, phase] = [runOf(state), state.race.phase];
    if (!wanted || busy || !state.race.run || performance.now() < notBefore) return;
    [busy, notBefore] = [true, performance.now() + PAUSE_MS];
    refresh(state).finally(() => (busy = false));
  });

  return { isEdge: () => role === "edge" };
}
