// The commentator's screen.

/** @import { Connection, State } from "../../racefeed.js" */
/** @import { RaceRecord } from "./record.js" */

import { findRacer } from "../../racefeed.js";
import { connectPage, delayedAddress } from "../lib/daemon.js";
import { byId } from "../lib/dom.js";
import { ofClass, withId } from "../lib/field.js";
import { palette } from "../lib/identity.js";
import { isRace } from "../lib/session.js";
import { isolate } from "../lib/words.js";
import { drawChart } from "./chart.js";
import { drawClasses, drawFeeds, drawRaceLinks } from "./choices.js";
import { DELAY_MS, DELAY_TEXT } from "./delay.js";
import { Directory } from "./directory.js";
import { drawEvents } from "./events.js";
import { drawForecasts } from "./forecasts.js";
import { drawHeader } from "./header.js";
import { drawLaps } from "./laps.js";
import { Outage } from "./outage.js";
import { PastRace } from "./past.js";
import { PresentRace } from "./present.js";
import { drawStints } from "./stints.js";
import { orderTable } from "./table.js";
import { chosen, go, linkTo, racerValue } from "./url.js";

/** @typedef {{state?: State, record?: RaceRecord, archived?: boolean, notice?: string}} View */

document.documentElement.dataset.theme = new URLSearchParams(location.search).get("theme") ?? "dark";
byId("home").setAttribute("href", delayedAddress(""));
byId("all-races").setAttribute("href", delayedAddress("races"));

const directory = new Directory(draw);
const outage = new Outage(draw);
/** @type {Connection | undefined} */
let connection;
/** The feed that the connection asked for. */
let asked = "";
/** @type {State | undefined} */
let shown;
/** @type {PresentRace | undefined} */
let present;
/** @type {PastRace | undefined} */
let past;
/** What the chart and the lists were last drawn for. They change about once a lap, so most ticks leave them alone. */
let drawn = { record: /** @type {RaceRecord | undefined} */ (undefined), choices: "", picked: "" };

const drawTable = orderTable((id) => {
  const standings = view().state?.standings ?? [];
  const row = withId(standings, id);
  go(linkTo({ racer: row && row !== findRacer(standings, chosen("racer")) ? racerValue(row, standings) : "" }));
});

function connect() {
  asked = chosen("feed");
  if (shown?.feed !== asked) [shown, present] = [undefined, undefined];
  connection?.close();
  connection = connectPage();
  outage.watch(connection);
  connection.on("state", (state) => {
    shown = state;
    if (!present?.isIn(state)) present = new PresentRace(state);
    present.observe(state, !!directory.hasArchive);
    draw();
  });
}

/** Names the feed in the URL as soon as there is one, since a page that names none is moved to whichever game is sending. */
function pinFeed() {
  const { demo } = directory;
  if (demo && !demo.running) {
    // The demo has given way to a game, and so does this page.
    directory.demo = undefined;
    if (chosen("feed") === demo.feed && !chosen("run")) return go(linkTo({ feed: "" }), "replaceState");
  }
  const [key, run] = [chosen("race"), Number(chosen("run"))];
  const isShown = shown?.standings.length && (!key || key === shown.race.key);
  const feed = isShown ? shown?.feed : directory.races.find((race) => (key ? race.key === key : race.run === run))?.feed;
  if (feed && !chosen("feed")) go(linkTo({ feed }), "replaceState");
}

/** Why there are no racers to show. */
function waiting() {
  const feed = chosen("feed");
  if (DELAY_MS && !shown?.race.run && directory.isRacing(feed)) return `Waiting for the delay: the game is being heard, and shows here ${DELAY_TEXT} later.`;
  const [from, late] = [feed && ` from the feed “${isolate(feed)}”`, DELAY_MS ? `, which will show after a delay of ${DELAY_TEXT}` : ""];
  return `Waiting for a race${from}${late}. The home page shows whether the game's data is arriving.`;
}

/** @returns {View} */
function view() {
  const [race, run] = [chosen("race"), chosen("run")];
  const query = race ? { race } : { feed: chosen("feed") || shown?.feed, run };
  if (past && JSON.stringify(past.query) !== JSON.stringify(query)) past = void past.close();
  if (!shown) return {};
  const isPresent = race ? race === shown.race.key : !run || Number(run) === shown.race.run;
  if (isPresent) return { state: shown, record: present?.record, notice: shown.standings.length ? "" : waiting() };
  if (!directory.feeds) return {};
  const name = race ? "that race" : `run ${run}`;
  if (!directory.hasArchive) return { notice: `This is an edge, which has no archive. Open ${name} on the racefeedd that hears the game.` };
  const now = directory.feeds.get(chosen("feed") || shown.feed)?.race;
  const isAhead = race ? race === now?.key : Number(run) > (shown.race.run ?? 0) && Number(run) <= (now?.run ?? 0);
  if (DELAY_MS && isAhead) return { notice: `Waiting for the delay: the picture is ${DELAY_TEXT} behind, and has not reached ${name}.` };
  past ??= new PastRace(query, draw);
  if (past.state) return { state: past.state, record: past.record, archived: true };
  if (!past.error) return { notice: `Opening ${name}…` };
  return { notice: `${race ? "That race" : `Run ${run}`} cannot be opened: ${past.error}.` };
}

/**
 * @param {State} state
 * @param {RaceRecord} record
 */
function drawRace(state, record) {
  const { race, standings } = state;
  const colours = palette(standings);
  const className = colours.classes.find((name) => name.toLowerCase() === chosen("class").toLowerCase()) ?? "";
  const rows = ofClass(standings, className);
  const picked = withId(rows, findRacer(standings, chosen("racer"))?.id);
  drawClasses(standings, className);
  drawTable(rows, race, colours, record.laps, picked?.id);
  drawForecasts(state, rows, colours, picked?.id);
  drawStints(picked);
  byId("chart-panel").hidden = !isRace(race) || (race.phase === "finished" && ![...record.laps.values()].some((laps) => laps.length));

  const before = drawn;
  drawn = { record, choices: [location.search, innerWidth, innerHeight, rows.length].join(), picked: picked?.id ?? "" };
  if (!record.changed && record === before.record && drawn.choices === before.choices && drawn.picked === before.picked) return;
  record.changed = false;
  drawLaps(picked, className ? record.lapsAmong(rows, drawn.picked) : (record.laps.get(drawn.picked) ?? []), race);
  drawChart(standings, rows, record.laps, colours, picked);
  drawEvents([...record.events.values()], rows, !!className);
  if (picked && drawn.picked !== before.picked) bringIntoView();
}

/** Scrolls to the picked racer's newest laps, and to its row if they now cover it. */
function bringIntoView() {
  for (const id of ["side", "laps-scroll"]) byId(id).scrollTop = 0;
  document.querySelector("#rows [data-selected]")?.scrollIntoView({ block: "nearest" });
}

function draw() {
  pinFeed();
  const focused = document.activeElement;
  const { state, record, archived = false, notice = "" } = view();
  const racing = !!state?.standings.length;
  byId("screen").classList.toggle("no-race", !racing);
  byId("edge").hidden = directory.hasArchive !== false;
  drawHeader(state, archived, outage, directory.replay, notice);
  drawFeeds(directory, chosen("feed"));
  drawRaceLinks(directory, chosen("feed"));
  if (racing && record) drawRace(state, record);
  // A row that changes place is taken out of the page and put back, which drops its focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

addEventListener("popstate", () => {
  if (chosen("feed") !== asked) connect();
  draw();
});
addEventListener("resize", draw);
byId("unpick").addEventListener("click", () => go(linkTo({ racer: "" })));
connect();
