// The ruling that is being written, and the race that the desk is on.

import { useState } from "../ui/preact.js";
import { KINDS } from "./kinds.js";

/** @typedef {Record<"racer" | "kind" | "amount" | "reason" | "name" | "number" | "team" | "class", string>} Fields */
/** @typedef {ReturnType<typeof useDraft>} Draft */

/** What is left of a ruling once it has been made. Its kind and amount stay, since the next is often the same. */
const BLANK = { racer: "", reason: "", name: "", number: "", team: "", class: "", adjusted: false };
const USUAL = { kind: "time", amount: "5" };

/**
 * The desk follows the present race, unless the steward is writing a ruling. A racer alone is not
 * yet a ruling: it is cleared when the next race starts, where its id may be someone else's.
 * @param {string} present The key of the present race, or "".
 */
export function useDraft(present) {
  // `race` and `present` are as they were at the last edit, and `adjusted` says that the kind or the amount was edited.
  // `racerIn` is the race in which the racer was picked.
  const [last, setLast] = useState({ ...BLANK, ...USUAL, race: "", present: "", racerIn: "" });
  const writing = last.adjusted || !![last.reason, last.name, last.number, last.team, last.class].join("").trim();
  // After a ruling on an earlier race, the desk stays there to list it, until yet another race starts.
  const race = ((writing || last.present === present) && last.race) || present;
  const racer = last.racerIn === race ? last.racer : "";
  const update = (/** @type {Partial<typeof last>} */ changes) =>
    setLast((before) => ({ ...before, race, present, ...("racer" in changes && { racerIn: race }), ...changes }));
  // A ruling on the whole race is made once, and must not be left ready for the next race or for a racer.
  const aboutRacer = KINDS[last.kind].ofRace ? USUAL : {};
  return {
    race,
    writing,
    lostRacer: !!last.racer && !racer,
    /** @type {Fields} */
    fields: { ...last, racer },
    edit: (/** @type {Partial<Fields>} */ changes) => update("amount" in changes ? { ...changes, adjusted: true } : changes),
    pickRacer: (/** @type {string} */ id) => update({ ...aboutRacer, racer: id }),
    clear: () => update({ ...BLANK, ...aboutRacer }),
    goToPresent: () => update({ ...BLANK, ...aboutRacer, race: present }),
  };
}
