// What the state message does not hold: past laps, events and races. An edge has none of it.

/** @import { Connection, Race, RaceEvent, State } from "../../racefeed.js" */

import { address, ask } from "../lib/daemon.js";

/** @typedef {{lap: number, ms?: number, t_ms?: number, gap_ms?: number, invalid?: boolean, splits: {sector: number, ms: number}[]}} Lap */
/** @typedef {{laps: Map<string, Lap[]>, races: Race[]}} Archive */
/** @typedef {{laps?: Archive["laps"], races: Race[], events?: RaceEvent[]}} News What is absent has not changed. */

const SHORTEST_PAUSE_MS = 2000;
/** A long race's laps are megabytes, so they are asked for less often. */
const PAUSE_PER_LAP_MS = 2;

/**
 * Keeps an archive up to date with a feed.
 * @param {Connection} feed
 * @param {(news: News) => void} onChange
 */
export function followArchive(feed, onChange) {
  /** @type {string | undefined} */
  let role;
  let [wantLaps, wantEvents, busy, notBefore, run, phase] = [true, true, false, 0, "", ""];
  const runOf = (/** @type {State} */ state) => `${state.epoch}/${state.race.run}`;

  /** @param {State} state */
  async function refresh(state) {
    role ??= (await ask(address("healthz"))).data?.role;
    if (!role || role === "edge") return;
    const get = async (/** @type {string} */ route) => (await ask(address(route, { feed: state.feed }))).data;
    const withEvents = wantEvents;
    wantLaps = wantEvents = false;
    const [laps, races, events] = await Promise.all([get("v1/laps"), get("v1/races"), withEvents && get("v1/events")]);
    const now = feed.state ?? state;
    if (!laps || !races || events === undefined || runOf(now) !== runOf(state)) {
      wantLaps = wantEvents = true;
      return;
    }

    // These routes are never delayed, so what this page has yet to reach is held back here.
    const sameRun = laps.race.run === now.race.run;
    const past = (/** @type {{t_ms?: number}} */ { t_ms = Infinity }) => sameRun && t_ms <= (now.race.t_ms ?? 0);
    /** @type {{id: string, laps: Lap[]}[]} */
    const racers = laps.racers;
    notBefore = performance.now() + Math.max(SHORTEST_PAUSE_MS, PAUSE_PER_LAP_MS * racers.flatMap((racer) => racer.laps).length);
    onChange({
      laps: sameRun ? new Map(racers.map((racer) => [racer.id, racer.laps.filter(past)])) : undefined,
      races: races.races,
      events: withEvents ? events.events.filter(past) : undefined,
    });
  }

  feed.on("event", ({ type }) => {
    wantLaps ||= type === "lap" || type === "finished" || type === "rewind";
  });
  feed.on("connection", () => {
    [wantLaps, wantEvents, role] = [true, true, undefined];
  });
  feed.on("state", (state) => {
    if (runOf(state) !== run) [wantLaps, wantEvents, notBefore] = [true, true, 0];
    wantLaps ||= state.race.phase !== phase;
    [run, phase] = [runOf(state), state.race.phase];
    if (!wantLaps || busy || !state.race.run || performance.now() < notBefore) return;
    [busy, notBefore] = [true, performance.now() + SHORTEST_PAUSE_MS];
    refresh(state).finally(() => (busy = false));
  });

  return { isEdge: () => role === "edge" };
}
