// The selected racer's laps, and the results to download.

/** @import { Race, Row } from "../../racefeed.js" */
/** @import { Lap } from "./archive.js" */

import { formatTime } from "../../racefeed.js";
import { address } from "../lib/daemon.js";
import { byId, el, keyedList, setText, show } from "../lib/dom.js";
import { lapTime } from "../lib/field.js";
import { showTyre } from "../lib/identity.js";
import { kindName } from "../lib/session.js";

const MOST_SPLITS = 4;

/**
 * @param {Row | undefined} row
 * @param {Lap[]} laps
 * @param {Race} race
 */
export function drawLaps(row, laps, race) {
  byId("laps-panel").hidden = !row || !laps.length;
  if (!row) return;
  const { sectors = 0 } = race;
  setText(byId("laps-title"), `Laps of ${row.name}`);
  const any = (/** @type {keyof Lap} */ field) => laps.some((lap) => lap[field]);
  const [placed, shod, stopped] = [any("pos"), any("tyre"), any("pit_in") || any("pit_out")];
  const newestFirst = [...laps].reverse();
  byId("laps").replaceChildren(...newestFirst.flatMap((lap, i) => {
    const times = Array.from({ length: sectors > MOST_SPLITS ? 0 : sectors }, (_, k) =>
      el("td", "split", formatTime(lap.splits.find((split) => split.sector === k + 1)?.ms)));
    const [total, tyre] = [el("td", lap.invalid ? "total invalid" : "total"), el("span", "tyre")];
    show(total, lapTime(lap.ms, row, race));
    showTyre(tyre, lap.tyre);
    const cells = [
      el("td", "", `Lap ${lap.lap}`),
      ...(placed ? [el("td", "place", lap.pos ? `P${lap.pos}` : "")] : []),
      ...(shod ? [el("td", "", tyre)] : []),
      ...(stopped ? [el("td", "pit", [lap.pit_in && "IN", lap.pit_out && "OUT"].filter(Boolean).join(" "))] : []),
      ...times,
      total,
    ];
    // A driver's name heads each run of their laps.
    if (!lap.driver || lap.driver === newestFirst[i - 1]?.driver) return [el("tr", "", ...cells)];
    return [el("tr", "", Object.assign(el("td", "driver clip", lap.driver), { colSpan: cells.length })), el("tr", "", ...cells)];
  }));
}

const syncResults = keyedList(byId("results"), () => {
  const name = el("span");
  const links = ["csv", "json"].map((format) => ({ format, link: el("a", "button", format.toUpperCase()) }));
  return { element: el("li", "", name, ...links.map(({ link }) => link)), name, links };
});

/**
 * @param {Race[]} races
 * @param {string} feed
 */
export function drawResults(races, feed) {
  const newestFirst = [...races].reverse();
  byId("results-panel").hidden = !races.length;
  syncResults(newestFirst.map((race) => String(race.run))).forEach(({ name, links }, i) => {
    const race = newestFirst[i];
    const outcome = race.abandoned ? "abandoned" : race.phase !== "finished" && "provisional";
    setText(name, [`Run ${race.run}`, kindName(race), race.track, outcome].filter(Boolean).join(" · "));
    for (const { format, link } of links) {
      link.href = address("v1/results", { feed, run: race.run, format });
      // The daemon names the file.
      link.download = "";
    }
  });
}
