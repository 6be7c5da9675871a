// An incident, as the stewards' lists show it.

/** @import { Identity, RaceEvent } from "../../racefeed.js" */

import { formatClock } from "../../racefeed.js";
import { penaltyText } from "../lib/rulings.js";
import { isolate } from "../lib/words.js";
import { html } from "../ui/preact.js";

/** The types of event that are incidents. */
export const TYPES = ["collision", "spin", "warning", "penalty"];
/** How long before an incident a replay or a review goes to. */
export const RUN_UP_MS = 5000;

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

/** @param {Identity[]} racers Gives what stewards call each, such as "#7 Ada Lindqvist", by its id. */
export const namesOf = (racers) => new Map(racers.map(({ id, number, name }) => [id, number ? `#${number} ${name}` : name]));

/** @type {(event: RaceEvent, names: Map<string, string>) => string} */
function describe({ type, id, with: other, ms, reason }, names) {
  const nameOf = (racer = "") => isolate(names.get(racer) ?? racer);
  const collision = other ? `Collision with ${nameOf(other)}` : "Collision";
  const what = type === "collision" ? collision : type === "penalty" ? penaltyText(ms) : type === "spin" ? "Spin" : "Warning";
  return `${nameOf(id)}: ${what}${reason ? ` (${isolate(reason)})` : ""}`;
}

/** @param {{event: RaceEvent, names: Map<string, string>}} props Its time of day is in this browser's time zone. */
export function IncidentWords({ event, names }) {
  const where = [event.lap && `Lap ${event.lap}`, event.at && `at ${timeOfDay.format(new Date(event.at))}`].filter(Boolean).join(" ");
  return html`
    <span class="note">${formatClock(event.t_ms)}</span>
    <span class="what">${describe(event, names)}${where && html`<br /><span class="note where">${where}</span>`}</span>`;
}
