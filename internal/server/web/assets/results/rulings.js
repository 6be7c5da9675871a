// The stewards' rulings, with their reasons.

/** @import { Row, Ruling } from "../../racefeed.js" */
/** @import { StyledText } from "../lib/dom.js" */

import { distinctNames } from "../../racefeed.js";
import { el, keyedList, setStyledText, setText } from "../lib/dom.js";
import { rulingText, rulingTone } from "../lib/rulings.js";
import { part } from "../overlay/graphic.js";
import { textWidth } from "../overlay/text-width.js";

/** The room under the podium, in lines of a reason, and how many ems go on one. */
const [LINES, LINE_EM] = [10, 29];

/** @typedef {{id?: string, ruling: Partial<Ruling>, verdict: StyledText}} Entry */

/**
 * @param {Row} row
 * @returns {Entry[]}
 */
function entriesFor({ id, rulings = [] }) {
  const opens = (/** @type {Ruling} */ ruling) => ruling.kind === "note" && !ruling.closes;
  return rulings.map((ruling, i) => {
    const settled = opens(ruling) && !rulings.slice(i).every(opens);
    return { id, ruling, verdict: settled ? { text: "Investigated", tone: "dim" } : { text: rulingText(ruling), tone: rulingTone(ruling) } };
  });
}

/**
 * The rulings about the whole race. A state says that they were made, but only the archive has their reasons.
 * @param {import("./classification.js").Classification} shown
 * @returns {Entry[]}
 */
function raceEntries({ race, rulings = [] }) {
  /** @type {Partial<Ruling>[]} */
  const made = [];
  if (race.void) made.push({ kind: "void" });
  if (race.declared) made.push({ kind: "declare", lap: race.laps });
  return made.map((ruling) => ({
    ruling: { ...ruling, reason: rulings.filter(({ kind }) => kind === ruling.kind).at(-1)?.reason },
    verdict: { text: rulingText(ruling), tone: rulingTone(ruling) },
  }));
}

/** @param {Entry} entry */
const linesOf = ({ ruling }) => 1.35 + Math.ceil(textWidth(ruling.reason ?? "", 500) / LINE_EM);

/**
 * Divides the rulings into pages that fit.
 * @param {Entry[]} all
 * @param {number} pageLines
 */
function intoPages(all, pageLines) {
  /** @type {Entry[][]} */
  const found = [];
  let room = 0;
  for (const entry of all) {
    const lines = linesOf(entry);
    if (lines > room) {
      found.push([]);
      room = pageLines;
    }
    found[found.length - 1].push(entry);
    room -= lines;
  }
  return found;
}

function item() {
  const [who, what, why] = [el("b", "surname clip"), el("b", "verdict"), el("p", "reason")];
  why.dir = "auto";
  return { element: el("li", "decision", el("div", "", who, what), why), who, what, why };
}

/** @param {boolean} [whole] There is room for all of them at once. */
export function rulingList(whole) {
  const [list, pageNumber] = [el("ul"), el("span")];
  const element = part("rulings", el("section", "decisions", el("h2", "", "Stewards", pageNumber), list));
  const sync = keyedList(list, item);
  return {
    element,

    /**
     * Returns how many lines it takes.
     * @param {import("./classification.js").Classification} shown
     * @param {Row[]} field
     * @param {number} turn How many pages of this field have been shown before.
     */
    update(shown, field, turn) {
      const all = intoPages([...raceEntries(shown), ...field.flatMap(entriesFor)], whole ? Infinity : LINES);
      const page = all[turn % all.length] ?? [];
      const names = page.length ? distinctNames(field) : undefined;
      element.toggleAttribute("hidden", !page.length);
      element.classList.toggle("paged", all.length > 1);
      setText(pageNumber, all.length > 1 ? `${(turn % all.length) + 1} / ${all.length}` : "");
      sync(page.map(({ ruling }) => String(ruling.n ?? ruling.kind))).forEach(({ who, what, why }, i) => {
        const { id, ruling, verdict } = page[i];
        setText(who, id && names?.get(id));
        setStyledText(what, verdict);
        setText(why, ruling.reason);
      });
      return all.length > 1 ? LINES : page.reduce((sum, entry) => sum + linesOf(entry), 0);
    },
  };
}
