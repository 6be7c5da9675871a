// The race's events, in words, newest first.

/** @import { RaceEvent, Row } from "../../racefeed.js" */

import { formatClock, formatTime } from "../../racefeed.js";
import { byId, el } from "../lib/dom.js";
import { distinctNames } from "../lib/identity.js";
import { FLAGS } from "../lib/session.js";
import { isolate } from "../lib/words.js";

const SHOWN = 100;
/** More are kept than shown, so that one class still has a list. */
const KEPT = 1000;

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
    case "track_status": {
      const { text, colour } = FLAGS[status === "disqualified" || !status ? "green" : status];
      return [text, { green: "gain", yellow: "slower" }[colour] ?? "loss"];
    }
    default: return [type, "dim"];
  }
}

export class EventLog {
  /** @type {RaceEvent[]} Newest first. */
  #events = [];
  changed = false;

  clear() {
    this.#events = [];
    this.changed = true;
  }

  /** @param {RaceEvent[]} events The daemon's list, oldest first. It corrects the events up to its last. */
  replace(events) {
    const last = events.at(-1)?.n ?? 0;
    this.#events = this.#events.filter((event) => event.n > last);
    this.add(events);
  }

  /** @param {RaceEvent[]} events In any order, and perhaps known already. */
  add(events) {
    const byNumber = new Map([...this.#events, ...events].map((event) => [event.n, event]));
    let rewoundTo = Infinity;
    this.#events = [...byNumber.values()].sort((a, b) => b.n - a.n).filter((event) => {
      // What a rewind undid never happened. Laps are in the table.
      const stands = event.t_ms <= rewoundTo && event.type !== "lap";
      if (event.type === "rewind") rewoundTo = Math.min(rewoundTo, event.t_ms);
      return stands;
    }).slice(0, KEPT);
    this.changed = true;
  }

  /**
   * @param {Row[]} rows The racers whose events to show.
   * @param {boolean} oneClass
   */
  draw(rows, oneClass) {
    this.changed = false;
    const names = distinctNames(rows);
    const name = (/** @type {string | undefined} */ id) => isolate(names.get(id ?? ""));
    const ours = (/** @type {RaceEvent} */ event) => [event.id, event.passed, event.with].every((id) => id === undefined || names.has(id));
    const newest = this.#events.filter(ours).sort((a, b) => b.t_ms - a.t_ms).slice(0, SHOWN);
    byId("events").replaceChildren(...newest.map((event) => {
      const [text, tone] = describe(event, name(event.id), name(event.passed ?? event.with), oneClass);
      const words = el("span", "", text);
      if (tone) words.dataset.tone = tone;
      return el("li", "", el("time", "", formatClock(event.t_ms)), words);
    }));
  }
}
