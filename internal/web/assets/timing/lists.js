// The selected racer's laps, and the results to download.

/** @import { Race, Row } from "../../racefeed.js" */

import { formatTime } from "../../racefeed.js";
import { address } from "../lib/daemon.js";
import { byId, el, keyedList, setText, show } from "../lib/dom.js";
import { lapTime } from "../lib/field.js";
import { kindName } from "../lib/session.js";

const MOST_SPLITS = 4;

/**
 * @param {Row | undefined} row
 * @param {import("./archive.js").Lap[]} laps
 * @param {Race} race
 */
export function drawLaps(row, laps, race) {
  byId("laps-panel").hidden = !row || !laps.length;
  if (!row) return;
  const { sectors = 0 } = race;
  setText(byId("laps-title"), `Laps of ${row.name}`);
  byId("laps").replaceChildren(...[...laps].reverse().map(({ lap, ms, splits, invalid }) => {
    const times = Array.from({ length: sectors > MOST_SPLITS ? 0 : sectors }, (_, i) =>
      el("td", "", formatTime(splits.find((split) => split.sector === i + 1)?.ms)));
    const total = el("td", invalid ? "total invalid" : "total");
    show(total, lapTime(ms, row, race));
    return el("tr", "", el("td", "", `Lap ${lap}`), ...times, total);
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
