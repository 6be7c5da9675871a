// The parts of the driver display under the name. Each is an element and the function that updates it.

/** @import { Race, Row, State } from "../../racefeed.js" */

import { formatTime, holdGaps } from "../../racefeed.js";
import { el, keyedList, setStyledText, setText } from "../lib/dom.js";
import { gapOrInterval, isOut, ofClass, outOrPit, withId } from "../lib/field.js";
import { isRace } from "../lib/session.js";
import { part } from "../overlay/graphic.js";
import { facts } from "./facts.js";

/** With more sectors than this, each is only a colour. */
const LABELLED_SECTORS = 4;

/** @typedef {(row: Row, state: State, reset: boolean) => {label?: string, text?: string | number}} Reading */

/**
 * The racer's race time, or outside a race the time of the lap that it is on.
 * @type {(precision?: number) => Reading}
 */
const runningTime = (precision) => (row, { race }) => {
  const ms = isRace(race) ? (row.finish_ms ?? row.timing?.race_ms) : row.timing?.lap_ms;
  return ms === undefined ? {} : { label: isRace(race) ? "Race" : "Time", text: formatTime(ms, precision ?? (row.status === "finished" ? 3 : 1)) };
};

/**
 * The gap to the leader of the racer's class, held for long enough to be read.
 * @type {(precision?: number) => Reading}
 */
function gapToLeader(precision) {
  const hold = holdGaps();
  return (row, state, reset) => {
    const field = ofClass(state.standings, row.class_pos ? row.class : undefined);
    const leader = row.id === field[0].id ? undefined : field[0];
    const [held] = hold({ ...state, standings: [withId(field, row.id) ?? row] }, reset);
    if (isOut(row) || state.race.phase === "countdown") return {};
    const { text } = gapOrInterval("gap", held, leader, state.race, precision);
    return { label: text && leader ? "Gap" : "", text };
  };
}

/**
 * @param {boolean} expanded
 * @param {number} [precision]
 */
export function clock(expanded, precision) {
  const [stage, label, time] = [part("lap", el("span")), part("time-label", el("span")), part("time", el("b"))];
  const [readTime, readGap] = [runningTime(precision), gapToLeader(precision)];
  /** @type {(row: Row, state: State, reset: boolean) => void} */
  function update(row, state, reset) {
    const { race } = state;
    const lap = row.lap ? `Lap ${row.lap}${race.laps ? ` / ${race.laps}` : ""}` : "";
    const reading = (isRace(race) && !expanded ? readGap : readTime)(row, state, reset);
    setStyledText(stage, outOrPit(row) ?? { text: row.status === "finished" ? "Finished" : race.phase === "countdown" ? "On the grid" : lap });
    setText(label, reading.label);
    setText(time, reading.text);
  }
  return { element: el("div", "clock", stage, label, time), update };
}

/** @param {number} [precision] */
export function sectorBar(precision) {
  const bar = part("sectors", el("div", "sectors"));
  const sync = keyedList(bar, () => ({ element: el("span") }));
  /** @param {Row} row */
  function update({ timing, status }) {
    const sectors = timing?.sectors.some((sector) => sector.mark) ? timing.sectors : [];
    const current = status === "running" ? timing?.sector : undefined;
    bar.classList.toggle("many", sectors.length > LABELLED_SECTORS);
    sync(sectors.map((_, i) => String(i))).forEach(({ element }, i) => {
      const { ms, mark } = sectors[i];
      const driving = i + 1 === current;
      const time = driving ? formatTime(timing?.sector_ms, 1) : formatTime(ms, precision);
      setStyledText(element, { text: sectors.length > LABELLED_SECTORS ? "" : time || `S${i + 1}`, tone: !driving && (mark ?? "dim") });
      // The sectors still to come hold the times of the lap before.
      element.classList.toggle("old", i + 1 > (current ?? Infinity));
    });
  }
  return { element: bar, update };
}

/** @param {number} [precision] */
export function factList(precision) {
  const list = part("facts", el("dl", "facts"));
  const sync = keyedList(list, (id) => {
    const [label, note, value] = [el("dt"), el("dd", "note"), el("dd", "value")];
    const element = el("div", "", label, note, value);
    element.dataset.fact = id;
    return { element, label, note, value };
  });
  /** @type {(row: Row, race: Race) => void} */
  function update(row, race) {
    const lines = facts(row, race, precision);
    sync(lines.map((line) => line.id)).forEach(({ label, note, value }, i) => {
      setText(label, lines[i].label);
      setStyledText(note, lines[i].note ?? {});
      setStyledText(value, lines[i].value);
    });
  }
  return { element: list, update };
}
