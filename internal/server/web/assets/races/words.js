// A race in words.

/** @import { Race } from "../../racefeed.js" */
/** @import { StyledText } from "../lib/dom.js" */

import { rulingText } from "../lib/rulings.js";
import { kindName } from "../lib/session.js";
import { dotted, isolate } from "../lib/words.js";

const STARTED = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/** @param {Race} race Such as "Spa · Sprint". */
export const raceTitle = (race) => dotted(race.track && isolate(race.track), race.name ? isolate(race.name) : kindName(race));

/** @param {Race} race Such as "1 Jun 2025, 14:03", or nothing if that is not known. */
export const raceDate = (race) => (race.started_at ? STARTED.format(new Date(race.started_at)) : "");

/**
 * What sets a race apart from one that ran to its end, if anything does.
 * @param {Race} race
 * @returns {StyledText | undefined}
 */
export function raceMark(race) {
  if (race.void) return { text: "Void", tone: "loss" };
  if (race.declared) return { text: rulingText({ kind: "declare", lap: race.laps }), tone: "slower" };
  if (race.abandoned) return { text: "Abandoned", tone: "dim" };
  return race.phase === "finished" ? undefined : { text: "Provisional", tone: "gain" };
}

/** @param {Race} race Such as "Run 3 · Spa · Race · 1 Jun 2025, 14:03 · abandoned". */
export const raceLabel = (race) => dotted(`Run ${race.run}`, raceTitle(race), raceDate(race), race.void ? "void" : race.abandoned && "abandoned");
