// The picked racer's laps.

/** @import { Race, Row } from "../../racefeed.js" */
/** @import { Lap } from "./archive.js" */

import { formatTime } from "../../racefeed.js";
import { byId, el, keyedList, setStyledText, setText } from "../lib/dom.js";
import { lapTime } from "../lib/field.js";
import { showTyre } from "../lib/identity.js";
import { isolate } from "../lib/words.js";

const MOST_SPLITS = 4;

/** @typedef {import("../lib/dom.js").StyledText & {name: string, tyre?: string, invalid?: string, colSpan?: number}} Cell `name` is its class, and `invalid` says why a lap does not count. */
/** @typedef {{title: string, name: string, read: (lap: Lap) => Omit<Cell, "name">}} Column */

/** @type {(title: string, name: string, text: (lap: Lap) => string) => Column} */
const column = (title, name, text) => ({ title, name, read: (lap) => ({ text: text(lap) }) });

/** @param {Cell} cell */
function buildCell({ name, tyre, invalid, colSpan = 1, ...content }) {
  const value = el("span", tyre ? "tyre" : "");
  if (tyre) showTyre(value, tyre);
  else setStyledText(value, content);
  return Object.assign(invalid ? el("td", `${name} invalid`, value, el("small", "", invalid)) : el("td", name, value), { colSpan });
}

// Each key is the JSON of what is shown. So a line is rebuilt only if it changes, and text that is being copied stays selected.
const syncHeadings = keyedList(byId("lap-headings"), (key) => {
  const { name, title } = JSON.parse(key);
  return { element: el("th", name, title) };
});
const syncLines = keyedList(byId("laps"), (key) => ({ element: el("tr", "", ...JSON.parse(key).cells.map(buildCell)) }));

/**
 * The columns in which these laps have something to say.
 * @param {Row} row
 * @param {Lap[]} laps
 * @param {Race} race
 * @returns {Column[]}
 */
function columnsOf(row, laps, race) {
  const any = (/** @type {keyof Lap} */ field) => laps.some((lap) => lap[field]);
  const { sectors = 0 } = race;
  const splits = Array.from({ length: sectors > MOST_SPLITS ? 0 : sectors }, (_, k) =>
    column(`S${k + 1}`, "split", (lap) => formatTime(lap.splits.find((split) => split.sector === k + 1)?.ms)));
  /** @type {Column["read"]} */
  function total({ lap, ms, invalid }) {
    const why = row.rulings?.some((ruling) => ruling.kind === "strike" && ruling.lap === lap) ? "Struck out" : invalid && "Invalid";
    return why ? { text: formatTime(ms), tone: "dim", invalid: why } : lapTime(ms, row, race);
  }
  return [
    column("Lap", "number", (lap) => String(lap.lap)),
    ...(any("pos") ? [column("Pos", "place", (lap) => (lap.pos ? `P${lap.pos}` : ""))] : []),
    ...(any("tyre") ? [{ title: "Tyre", name: "tyre-cell", read: (/** @type {Lap} */ { tyre }) => ({ tyre }) }] : []),
    ...(any("pit_in") || any("pit_out") ? [column("Pit", "pit", (lap) => [lap.pit_in && "IN", lap.pit_out && "OUT"].filter(Boolean).join(" "))] : []),
    ...splits,
    { title: "Time", name: "total", read: total },
  ];
}

/**
 * @param {Row | undefined} row
 * @param {Lap[]} laps
 * @param {Race} race
 */
export function drawLaps(row, laps, race) {
  byId("laps-panel").hidden = !row;
  document.body.classList.toggle("picked", !!row);
  if (!row) return;
  setText(byId("laps-title"), `Laps of ${row.number ? `#${row.number} ` : ""}${isolate(row.name)}`);
  byId("laps-empty").hidden = laps.length > 0;
  const columns = laps.length ? columnsOf(row, laps, race) : [];
  syncHeadings(columns.map(({ name, title }) => JSON.stringify({ name, title })));
  const lines = [...laps].reverse().flatMap((lap, i, newestFirst) => {
    const line = { cells: columns.map(({ name, read }) => ({ name, ...read(lap) })) };
    // A driver's name heads each run of their laps.
    if (!lap.driver || lap.driver === newestFirst[i - 1]?.driver) return [line];
    return [{ above: lap.lap, cells: [{ name: "driver clip", text: lap.driver, colSpan: columns.length }] }, line];
  });
  syncLines(lines.map((line) => JSON.stringify(line)));
}
