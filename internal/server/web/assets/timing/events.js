// The race's events, in words, newest first.

/** @import { RaceEvent, Row } from "../../racefeed.js" */

import { distinctNames, formatClock, formatTime } from "../../racefeed.js";
import { byId, el, keyedList, setStyledText, setText } from "../lib/dom.js";
import { withId } from "../lib/field.js";
import { rulingText, rulingTone } from "../lib/rulings.js";
import { FLAGS } from "../lib/session.js";
import { isolate } from "../lib/words.js";

const SHOWN = 100;

const syncEvents = keyedList(byId("events"), () => {
  const [time, words] = [el("time"), el("span")];
  return { element: el("li", "", time, words), time, words };
});

/**
 * @param {RaceEvent} event
 * @param {string} who
 * @param {string} whom
 * @param {boolean} oneClass Positions are within the class.
 * @returns {[text: string, tone?: string]}
 */
function describe(event, who, whom, oneClass) {
  const { type, ms, status, at_finish, from_ms } = event;
  const pos = oneClass ? event.class_pos : event.pos;
  const why = event.reason ? `: ${isolate(event.reason)}` : "";
  const among = event.class_only ? ` in ${isolate(event.class)}` : "";
  switch (type) {
    case "race_start": return ["The race is under way", "gain"];
    case "fastest_lap": return [`${who} sets the fastest lap${among}, ${formatTime(ms)}`, "overall"];
    case "overtake": return [`${who} passes ${whom} for P${pos}`];
    case "lead_change": return [`${who} takes the lead${among} from ${whom}`, "gain"];
    case "pit_in": return [`${who} pits`, "pit"];
    case "pit_out": return [`${who} leaves the pits`, "dim"];
    case "penalty": return [`${who} gets a ${ms ? `${formatTime(ms, 1)} s ` : ""}penalty${at_finish ? ", added at the finish" : ""}${why}`, "loss"];
    case "warning": return [`${who} is warned${why}`, "slower"];
    case "collision": return [event.with ? `${who} and ${whom} collide` : `${who} crashes`, "slower"];
    case "spin": return [`${who} spins`, "slower"];
    case "retired": return [`${who} ${status === "disqualified" ? "is disqualified" : "is out"}${why}`, "loss"];
    case "finished": return [`${who} finishes P${pos}`];
    case "rewind": return [`Flashback from ${formatClock(from_ms)}`, "dim"];
    case "ruling": {
      const on = event.id ? ` on ${who}` : "";
      if (event.withdrawn) return [`Stewards withdraw a ruling${on}: ${rulingText(event)}`, "dim"];
      return [`Stewards${on}: ${rulingText(event)}${event.reason ? ` (${isolate(event.reason)})` : ""}`, rulingTone(event)];
    }
    case "track_status": {
      const { text, colour } = FLAGS[/** @type {keyof typeof FLAGS} */ (status ?? "green")];
      return [text, { green: "gain", yellow: "slower" }[colour] ?? "loss"];
    }
    default: return [type, "dim"];
  }
}

/**
 * @param {RaceEvent[]} events
 * @param {Row[]} rows The racers whose events to show.
 * @param {boolean} oneClass
 */
export function drawEvents(events, rows, oneClass) {
  const names = distinctNames(rows);
  const name = (/** @type {string | undefined} */ id) => isolate(names.get(id ?? ""));
  const ours = (/** @type {RaceEvent} */ event) => [event.id, event.passed, event.with].every((id) => id === undefined || names.has(id));
  const newest = events.filter(ours).sort((a, b) => b.t_ms - a.t_ms || b.n - a.n).slice(0, SHOWN);
  syncEvents(newest.map(({ n }) => String(n))).forEach(({ time, words }, i) => {
    const event = newest[i];
    // The row has the place after any rulings.
    const row = event.type === "finished" ? withId(rows, event.id) : undefined;
    const corrected = row ? { ...event, pos: row.pos, class_pos: row.class_pos } : event;
    const [text, tone] = describe(corrected, name(event.id), name(event.passed ?? event.with), oneClass);
    setText(time, formatClock(event.t_ms));
    setStyledText(words, { text, tone });
  });
}
