// Reading and writing seasons. A write names the version that it replaces, so that it cannot undo another editor's work.

/** @import { ListedSeason, Standings } from "../season/standings.js" */
/** @import { Season } from "./document.js" */

import { call } from "../lib/key.js";
import { seasonRoute } from "../season/standings.js";

/** The status of a write that another editor got in before. */
export const STALE = 412;

/** @returns {Promise<ListedSeason[] | undefined>} The last changed first. */
export const listSeasons = async () => (await call("GET", "v1/seasons")).data?.seasons;

/** @type {(name: string) => Promise<{status: number, data?: Season, etag?: string, error?: string}>} */
export const getSeason = (name) => call("GET", seasonRoute(name));

/** @type {(name: string, query?: import("../lib/daemon.js").Query) => Promise<Standings | undefined>} */
export const getStandings = async (name, query) => (await call("GET", `${seasonRoute(name)}/standings`, query)).data;

/**
 * @param {string} name
 * @param {Season} season
 * @param {string} [etag] Without one, the season must be new.
 */
export const putSeason = (name, season, etag) => call("PUT", seasonRoute(name), {}, season, { headers: etag ? { "If-Match": etag } : { "If-None-Match": "*" } });

/** @type {(name: string, etag: string) => ReturnType<typeof call>} */
export const deleteSeason = (name, etag) => call("DELETE", seasonRoute(name), {}, undefined, { headers: { "If-Match": etag } });
