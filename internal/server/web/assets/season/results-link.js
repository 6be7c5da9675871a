// Links from a season to the results of its sessions.

import { delayedAddress, getJSON } from "../lib/daemon.js";

/** An edge has no archive, so its timing screen shows only the present race. */
const ON_AN_EDGE = (await getJSON("healthz")).data?.role === "edge";

/**
 * The address of a session's results, if they can be opened here.
 * @param {import("./standings.js").Session} session
 */
export const resultsLink = ({ race, state }) => (state === "missing" || (ON_AN_EDGE && state !== "running") ? undefined : delayedAddress("timing", { race }));
