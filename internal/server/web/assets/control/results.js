// The results of a race that the control room must name, which may not be the present one.

/** @import { Results } from "../../racefeed.js" */

import { call } from "../lib/key.js";
import { usePoll } from "../ui/hooks.js";

const RETRY_MS = 1000;

/**
 * They can be large, so they are loaded once, and again only at a refresh.
 * @param {import("../lib/daemon.js").Query | undefined} query Names the race. With none, nothing is loaded.
 * @param {unknown} [version] When it changes, they are loaded again.
 * @returns {[results: Results | undefined, refresh: () => void]}
 */
export function useResults(query, version) {
  /** @type {() => Promise<{status: number, data?: Results} | undefined>} */
  const load = async () => query && call("GET", "v1/results", query);
  const mayPass = (/** @type {{status: number} | undefined} */ answer) => answer?.status === 0 || answer?.status === 503;
  const [answer, refresh] = usePoll(load, (last) => (mayPass(last) ? RETRY_MS : Infinity), [JSON.stringify(query), version]);
  return [answer?.data, () => refresh()];
}

/** @typedef {ReturnType<typeof useChosenRace>} ChosenRace */

/**
 * The race that the results graphic has been given, and whether it has been given one. A button may have named it by its number.
 * @param {import("../../racefeed.js").Show | undefined} show
 */
export function useChosenRace(show) {
  const { race, run, feed = show?.feed } = show?.graphics.results?.options ?? {};
  const query = race ? { race } : run ? { feed, run } : undefined;
  return { isChosen: !!query, race: useResults(query)[0]?.race };
}
