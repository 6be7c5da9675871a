// The commentator's screen.

/** @import { Archive } from "./archive.js" */

import { address, connectPage } from "../lib/daemon.js";
import { byId, el, keyedList } from "../lib/dom.js";
import { ofClass } from "../lib/field.js";
import { palette } from "../lib/identity.js";
import { isRace } from "../lib/session.js";
import { followArchive } from "./archive.js";
import { drawChart, gapLines } from "./chart.js";
import { EventLog } from "./events.js";
import { drawLaps, drawResults } from "./lists.js";
import { drawMasthead, explainOutages } from "./masthead.js";
import { orderTable } from "./table.js";

const query = new URLSearchParams(location.search);
document.documentElement.dataset.theme = query.get("theme") ?? "dark";
byId("home").setAttribute("href", address(""));

const feed = connectPage();
const log = new EventLog();
const range = /** @type {HTMLSelectElement} */ (byId("range"));

/** @type {Archive} */
let archive = { laps: new Map(), races: [] };
let chosenClass = query.get("class") ?? "";
/** @type {string | undefined} */
let selected;
let run = "";
/** The chart and the lists change about once a lap, so most ticks leave them alone. */
let sidesChanged = true;

const drawTable = orderTable((id) => {
  selected = id === selected ? undefined : id;
  redraw();
});

const syncClasses = keyedList(byId("classes"), (name) => {
  const element = el("button", "button", el("span", "clip", name || "All"));
  element.addEventListener("click", () => {
    chosenClass = name;
    redraw();
  });
  return { element, name };
});

function redraw() {
  sidesChanged = true;
  draw();
}

function draw() {
  if (!feed.state) return;
  const { race, standings } = feed.state;
  const colours = palette(standings);
  const className = colours.classes.find((name) => name.toLowerCase() === chosenClass.toLowerCase()) ?? "";
  const rows = ofClass(standings, className);
  byId("screen").hidden = !rows.length;
  byId("chart-panel").hidden = !isRace(race) || archivist.isEdge();
  const classes = standings.flatMap((row) => (row.class_pos === 1 ? [row.class ?? ""] : []));
  for (const { element, name } of syncClasses(classes.length ? ["", ...classes] : [])) {
    element.setAttribute("aria-pressed", String(name === className));
  }
  drawTable(rows, race, colours, selected);
  if (log.changed || sidesChanged) log.draw(rows, !!className);
  if (!sidesChanged) return;
  sidesChanged = false;
  const racer = rows.find((row) => row.id === selected);
  drawChart(gapLines(rows, archive.laps), range.value, colours, racer?.id);
  drawLaps(racer, archive.laps.get(selected ?? "") ?? [], race);
  drawResults(archive.races, feed.state.feed);
}

const archivist = followArchive(feed, ({ laps = archive.laps, races, events }) => {
  archive = { laps, races };
  if (events) log.replace(events);
  redraw();
});

feed.on("state", (state) => {
  const before = run;
  run = `${state.epoch}/${state.race.run}`;
  if (run !== before) {
    archive = { ...archive, laps: new Map() };
    sidesChanged = true;
    log.clear();
  }
  drawMasthead(state);
  draw();
});
feed.on("event", (event) => log.add([event]));
explainOutages(feed);
range.addEventListener("change", redraw);
addEventListener("resize", redraw);
