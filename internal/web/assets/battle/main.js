// The battle: two racers and the interval between them.

/** @import { Race, Row } from "../../racefeed.js" */

import { formatDelta } from "../../racefeed.js";
import { byId, el, setText, show } from "../lib/dom.js";
import { findRacer, lapTime } from "../lib/field.js";
import { palette } from "../lib/identity.js";
import { isRace } from "../lib/session.js";
import { count } from "../lib/words.js";
import { nameplate } from "../overlay/nameplate.js";
import { readOptions } from "../overlay/options.js";
import { stage } from "../overlay/stage.js";
import { director, fights, involves, lapGain } from "./fights.js";
import { outlook } from "./outlook.js";

const options = readOptions("battle");
const pinned = options.text("racer");
const className = options.text("class")?.toLowerCase();
const pick = director(pinned ? Infinity : 1000 * (options.number("within") ?? 0));
let foresee = outlook();

/** @param {HTMLElement} element */
function side(element) {
  const drawPlate = nameplate(element, { tyreAge: true });
  const [label, last, gain, stops] = [el("span", "label"), el("b"), el("b"), el("span", "label stops")];
  element.append(el("div", "form", label, last, gain, stops));
  /** @type {(row: Row, other: Row, race: Race, colours: import("../lib/identity.js").Palette) => void} */
  return (row, other, race, colours) => {
    const gainMs = lapGain(row, other);
    drawPlate(row, colours);
    setText(label, row.last_lap_ms ? "Last lap" : row.grid ? "Started" : "");
    show(last, row.last_lap_ms ? lapTime(row.last_lap_ms, row, race) : { text: row.grid && `P${row.grid}` });
    show(gain, { text: gainMs > 0 ? formatDelta(-gainMs) : "", tone: "dim" });
    setText(stops, count(row.stops, "stop"));
  };
}

/** @param {Row} ahead */
function prize({ pos, class_pos, class: name }) {
  if (class_pos) return class_pos === 1 ? `Battle for the ${name} lead` : `Battle for P${class_pos} in ${name}`;
  return pos === 1 ? "Battle for the lead" : `Battle for P${pos}`;
}

const drawAhead = side(byId("ahead"));
const drawBehind = side(byId("behind"));

stage(options, "full", ({ race, standings }, fresh) => {
  if (fresh) foresee = outlook();
  if (!isRace(race) || race.phase === "countdown" || race.phase === "finished") return false;
  const pinnedId = findRacer(standings, pinned)?.id;
  const eligible = fights(standings).filter((fight) =>
    (!pinned || involves(fight, pinnedId)) && (!className || fight.behind.class?.toLowerCase() === className));
  const fight = pick(eligible, options.text("follow") === "focus" ? race.focus : undefined, performance.now());
  if (!fight) return false;

  const colours = palette(standings);
  setText(byId("title"), options.text("title") ?? prize(fight.ahead));
  drawAhead(fight.ahead, fight.behind, race, colours);
  drawBehind(fight.behind, fight.ahead, race, colours);
  setText(byId("interval"), formatDelta(fight.ms, options.number("precision") ?? 2));
  const { trend, catches } = foresee(fight, performance.now());
  show(byId("trend"), trend);
  // The words stay as they fade out.
  if (catches) setText(byId("catch-laps"), catches);
  byId("catch").classList.toggle("shown", !!catches);
  return true;
});
