// A season's standings, as a graphic follows them.

/** @import { Race } from "../../racefeed.js" */
/** @import { Standings } from "../season/standings.js" */
/** @import { Query } from "./daemon.js" */

import { getDelayed, getJSON } from "./daemon.js";
import { follower } from "./poller.js";

const ASK_AGAIN_MS = 1000;
const AWAIT_SEASON_MS = 3000;
/** A table of a running session that is older than this is no longer how things stand. */
const STALE_MS = 15_000;

/** @typedef {{table?: Standings, at: number}} Answer It has no table if there is no such season. */

/** @param {Race} race */
export const isUnderWay = ({ phase }) => phase === "running" || phase === "paused" || phase === "chequered";

/**
 * Follows the standings that a query asks for.
 * @param {(season: {name: string, races?: string[]}, query: Query) => boolean} suits Whether a season can answer it.
 */
export function followStandings(suits) {
  /** @type {(query: Query, before?: Answer) => Promise<Answer | undefined>} */
  async function load(query, before) {
    // Many leagues have no season, and a refusal every second would fill the log of OBS.
    if (!before?.table) {
      const { data } = await getJSON("v1/seasons");
      if (!data?.seasons.some((/** @type {{name: string}} */ season) => suits(season, query))) return data && { at: performance.now() };
    }
    const { status, data } = await getDelayed("v1/standings", query);
    // Any other failure may pass, and what is on air stays until it has.
    return data || status === 404 ? { table: data, at: performance.now() } : undefined;
  }
  const answers = follower(load, (answer) => (answer && !answer.table ? AWAIT_SEASON_MS : ASK_AGAIN_MS));
  return {
    stop: answers.stop,
    /** @type {(subject: string | undefined, query: Query) => Standings | undefined} */
    read(subject, query) {
      const { table, at = 0 } = answers.read(subject, query) ?? {};
      return table?.live && performance.now() - at > STALE_MS ? undefined : table;
    },
  };
}
