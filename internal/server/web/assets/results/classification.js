// Where a classification comes from: the state, or the archive.

/** @import { Race, Results, Row, Ruling, Show, State } from "../../racefeed.js" */

import { holdGaps } from "../../racefeed.js";
import { getDelayed } from "../lib/daemon.js";
import { positioned } from "../lib/field.js";
import { poller } from "../lib/poller.js";

const ASK_AGAIN_MS = 2000;

/**
 * @typedef {object} Classification
 * @property {Race} race
 * @property {Row[]} standings
 * @property {Ruling[]} [rulings] Those about the whole race. A state has none.
 * @property {Record<string, number>} [points] What each racer scored, if the race counts for a season.
 */

/**
 * Results in the form of a state, in which `lap` is the lap being driven, or at the finish the last one.
 * @param {Results} results
 * @returns {Classification}
 */
export function classificationOf({ race, results, rulings }) {
  const scores = results.flatMap(({ id, points }) => (points === undefined ? [] : [[id, points]]));
  return {
    race,
    standings: positioned(race, results.map((row) => ({ ...row, lap: row.laps_completed + (row.status === "finished" ? 0 : 1) }))),
    rulings,
    points: scores.length ? Object.fromEntries(scores) : undefined,
  };
}

/**
 * Keeps asking for an archived race, since a ruling can change it at any time.
 * @param {import("../lib/daemon.js").Query} query
 */
function watchArchive(query) {
  const archive = poller(async () => {
    /** @type {{status: number, data?: Results}} */
    const { status, data } = await getDelayed("v1/results", query);
    // Any other failure may pass, and what is on air stays until it has.
    return data || status === 404 ? { results: data } : undefined;
  }, ASK_AGAIN_MS);
  archive.refresh();
  return archive;
}

/**
 * @param {import("../overlay/options.js").Options} options
 * @param {import("../overlay/graphic.js").Host} host
 * @returns {{read: (state: State & {show?: Show}, reset: boolean) => Classification | undefined, close: () => void}}
 */
export function classificationReader(options, host) {
  // After the flag, automatic direction must show that race, and not the qualifying that the operator showed earlier.
  const [race, run] = host.auto ? [] : [options.race, options.run];
  const feed = options.feed;
  const archive = (race || run) && !host.program ? watchArchive(race ? { race } : { run, feed }) : undefined;
  const hold = holdGaps();
  return {
    read(state, reset) {
      const isShown = state.standings.length && (race ? state.race.key === race : state.race.run === run && state.feed === (feed ?? state.feed));
      const results = archive ? archive.latest()?.results : state.show?.results;
      const stored = results && classificationOf(results);
      // Until a race is final in both, the state has it sooner than the archive does.
      const isFinal = state.race.phase === "finished" && stored?.race.phase === "finished";
      return !(race || run) || (isShown && !isFinal) ? { race: state.race, standings: hold(state, reset) } : stored;
    },
    close: () => archive?.stop(),
  };
}
