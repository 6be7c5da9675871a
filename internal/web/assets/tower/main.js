// The timing tower.

/** @import { State } from "../../racefeed.js" */
/** @import { Scene } from "./columns.js" */

import { byId, el, keyedList, setText } from "../lib/dom.js";
import { ofClass } from "../lib/field.js";
import { palette, shortNames } from "../lib/identity.js";
import { isRace } from "../lib/session.js";
import { readOptions } from "../overlay/options.js";
import { stage } from "../overlay/stage.js";
import { COLUMNS, MARGIN_COLUMNS } from "./columns.js";
import { announceFastest, drawHeader, waveGreen } from "./header.js";
import { paginate } from "./paging.js";
import { towerRow } from "./row.js";

const options = readOptions("tower");
const columns = options.list("columns");
const className = options.text("class");
const cycleMs = 1000 * (options.number("cycle") ?? 1);

const tower = byId("overlay");
const list = byId("rows");
const headings = columns.map((name) => el("div", `cell col-${name}`));
byId("headings").append(el("span", "pos"), el("i", "stripe"), ...headings);
const syncRows = keyedList(list, (id) => towerRow(id, columns));

/** @type {ReturnType<typeof towerRow>[]} */
let views = [];
/** @type {Map<string, string>} */
let names = new Map();
let startedAt = 0;

/**
 * @param {State} state
 * @param {boolean} fresh
 */
function draw({ race, standings }, fresh) {
  const rows = ofClass(standings, className);
  if (!rows.length) return false;
  if (fresh) startedAt = performance.now();
  const turn = Math.floor((performance.now() - startedAt) / cycleMs);
  const page = paginate(rows.length, options.number("rows") ?? 1, options.number("top"), turn);
  // Every page is seen with gaps, then every page with intervals. A result has only gaps.
  const intervals = isRace(race) && race.phase !== "finished" && Math.floor(turn / page.pages) % 2 === 1;
  names = shortNames(rows);
  /** @type {Scene} */
  const scene = {
    race, rows, names,
    turn: intervals ? "interval" : "gap",
    statusColumn: columns.find((name) => MARGIN_COLUMNS.includes(name)),
    oneClass: !!className,
    precision: options.number("precision"),
  };

  drawHeader(race, options.text("title"), className && rows[0].class);
  const wanted = columns.map((name) => COLUMNS[name].wanted?.(scene) ?? true);
  headings.forEach((heading, i) => {
    heading.toggleAttribute("hidden", !wanted[i]);
    setText(heading, COLUMNS[columns[i]].heading?.(scene));
  });
  tower.classList.toggle("long-names", [...names.values()].filter((name) => name.length > 12).length > rows.length / 5);
  tower.classList.toggle("long-times", (rows[0].finish_ms ?? 0) >= 3_600_000);
  list.style.setProperty("--slots", String(page.slots));
  list.style.setProperty("--divide", String(page.divide));
  list.classList.toggle("divided", page.divide > 0);

  const colours = palette(standings);
  views = syncRows(rows.map((row) => row.id));
  views.forEach(({ element, update }, i) => {
    const { slot, shown } = page.place(i);
    update(rows[i], scene, wanted);
    colours.paint(element, rows[i]);
    element.style.setProperty("--slot", String(slot));
    // The one that overtakes slides over the other.
    element.style.zIndex = String(rows.length - i);
    element.classList.toggle("bottom", slot === page.slots - 1);
    element.classList.toggle("away", !shown);
  });
  return true;
}

stage(options, "tower", draw).on("event", (event) => {
  const [own, passed] = [event.id, event.passed].map((id) => views.find((view) => view.id === id));
  if (event.type === "overtake" && own && passed) {
    own.markMove("up");
    passed.markMove("down");
  } else if (event.type === "fastest_lap" && own && (className || !event.class_only)) {
    announceFastest(names.get(own.id) ?? "", event.ms);
  } else if (event.type === "track_status" && event.status === "green") {
    waveGreen();
  }
});
