// The kinds of ruling that the desk offers, and what each needs.

/** @import { Fields } from "./draft.js" */

/**
 * @typedef {object} Kind
 * @property {string} label
 * @property {(fields: Fields) => object} ruling What is sent, apart from the racer and the reason.
 * @property {{label: string, initial: string, step: string, min?: string, title?: string}} [amount]
 * @property {boolean} [ofRace] It is about the whole race, and names no racer.
 * @property {string} [about]
 */

/** What a steward can say of who a racer was. */
export const IDENTITY = /** @type {const} */ ({ name: "Name", number: "Number", team: "Team", class: "Class" });

const GIVES_BACK = "A negative number gives back";
const LAP = { label: "Lap", initial: "", step: "1", min: "1" };

/** @type {Record<string, Kind>} */
export const KINDS = {
  time: {
    label: "Time penalty", amount: { label: "Seconds", initial: "5", step: "0.001", title: GIVES_BACK },
    ruling: ({ amount }) => ({ kind: "time", ms: Math.round(1000 * Number(amount)) }),
  },
  places: {
    label: "Places lost", amount: { label: "Places", initial: "1", step: "1", title: GIVES_BACK },
    ruling: ({ amount }) => ({ kind: "places", places: Number(amount) }),
  },
  disqualify: { label: "Disqualify", ruling: () => ({ kind: "disqualify" }) },
  note: { label: "Note: under investigation", ruling: () => ({ kind: "note" }) },
  close: { label: "Note: no further action", ruling: () => ({ kind: "note", closes: true }) },
  strike: { label: "Strike out a lap", about: "That lap counts for no best.", amount: LAP, ruling: ({ amount }) => ({ kind: "strike", lap: Number(amount) }) },
  finished: { label: "Classify as finished", about: "For a racer who lost the connection.", ruling: () => ({ kind: "status", status: "finished" }) },
  retired: { label: "Classify as retired", ruling: () => ({ kind: "status", status: "retired" }) },
  identify: {
    label: "Say who it was", about: "Fill in only what was wrong. This is not announced.",
    ruling: (fields) => ({ kind: "identify", name: fields.name.trim(), number: fields.number.trim(), team: fields.team.trim(), class: fields.class.trim() }),
  },
  declare: {
    label: "Declare the result", about: "The result is the race as it would have ended with this many laps.", ofRace: true, amount: LAP,
    ruling: ({ amount }) => ({ kind: "declare", lap: Number(amount) }),
  },
  void: { label: "Void the race", about: "It stays in the list, and counts for no season.", ofRace: true, ruling: () => ({ kind: "void" }) },
};
