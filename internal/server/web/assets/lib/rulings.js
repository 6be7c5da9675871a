// The stewards' rulings and the game's penalties, in words.

/** @import { Ruling } from "../../racefeed.js" */

import { count, isolate } from "./words.js";

/**
 * Such as "5 s" or "2.5 s", with no sign.
 * @param {number} ms
 */
const secondsText = (ms) => `${Math.abs(ms) / 1000} s`;

/**
 * Such as "5 s penalty". One with no time, such as a drive-through, is just "Penalty".
 * @param {number} [ms]
 */
export const penaltyText = (ms) => (!ms ? "Penalty" : ms > 0 ? `${secondsText(ms)} penalty` : `${secondsText(ms)} given back`);

/** @typedef {Partial<Omit<Ruling, "status">> & {status?: string}} Ruled A ruling, or its event. */

/** @param {Ruled} ruling Such as "Identified as Sam Okafor, team Apex". */
function identityText({ name, number, team, class: className }) {
  const parts = [["", name], ["number ", number], ["team ", team], ["class ", className]];
  return `Identified as ${parts.flatMap(([label, value]) => (value ? label + isolate(value) : [])).join(", ")}`;
}

/**
 * What was ruled, without the reason, such as "5 s penalty" or "Disqualified". A ruling on the whole race needs no racer's name before it.
 * @param {Ruled} ruling
 */
export function rulingText(ruling) {
  const { kind, ms, places = 0, closes, status, lap, name } = ruling;
  switch (kind) {
    case "time": return penaltyText(ms);
    case "places": return places < 0 ? `${count(-places, "place")} given back` : count(places, "place");
    case "disqualify": return "Disqualified";
    case "identify": return identityText(ruling);
    case "status": return `Classified as ${status}`;
    case "strike": return `Lap ${lap} struck out`;
    case "declare": return `Result declared at lap ${lap}`;
    case "void": return "Race void";
    case "rename": return `Renamed “${isolate(name)}”`;
    default: return closes ? "Investigation closed" : "Under investigation";
  }
}

/**
 * The name of a ruling's colour in theme.css.
 * @param {Ruled} ruling
 */
export function rulingTone({ kind, ms = 0, places = 0, closes, status }) {
  if (kind === "identify" || kind === "rename" || closes) return "dim";
  if (kind === "note" || kind === "declare") return "slower";
  return ms < 0 || places < 0 || status === "finished" ? "gain" : "loss";
}
