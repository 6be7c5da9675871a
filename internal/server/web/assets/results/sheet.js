// A page of the results.

/** @import { Race, Row } from "../../racefeed.js" */
/** @import { Page } from "../sheet/pages.js" */

import { distinctNames, formatTime } from "../../racefeed.js";
import { el, setText } from "../lib/dom.js";
import { palette } from "../lib/identity.js";
import { isRace, kindName, progressText } from "../lib/session.js";
import { part } from "../overlay/graphic.js";
import { heading } from "../sheet/heading.js";
import { podiums } from "./podium.js";
import { rulingList } from "./rulings.js";
import { table } from "./table.js";

/** Four classes' podiums fit above this many lines of rulings, and three above any more. */
const FEW_RULING_LINES = 5;

/** @param {Race} race */
function status(race) {
  if (race.void) return "Void";
  if (race.phase !== "finished") return "Provisional";
  return race.abandoned ? "Abandoned" : undefined;
}

/**
 * How far a race has got while it runs, or the lap at which its result was declared.
 * @param {Race} race
 */
function soFar(race) {
  if (race.declared) return `Declared at lap ${race.laps}`;
  return isRace(race) && race.phase === "running" && progressText(race);
}

/**
 * @param {Row[]} field
 * @param {Race} race
 */
function fastestOf(field, race) {
  // The daemon names nobody while laps from before a late join are unknown.
  if (!race.fastest_lap) return undefined;
  const timed = field.filter((row) => row.best_lap_ms).sort((a, b) => (a.best_lap_ms ?? 0) - (b.best_lap_ms ?? 0));
  return timed.find((row) => row.id === race.fastest_lap?.id) ?? timed[0];
}

function fastestLap() {
  const [name, time] = [el("b", "surname clip"), el("b")];
  const element = part("fastest", el("p", "quickest", el("span", "", "Fastest lap"), name, time));
  return {
    element,
    /** @type {(field: Row[], holder: Row | undefined) => void} */
    update(field, holder) {
      element.toggleAttribute("hidden", !holder);
      setText(name, holder && distinctNames(field).get(holder.id));
      setText(time, formatTime(holder?.best_lap_ms));
    },
  };
}

/**
 * @param {import("../overlay/options.js").Options} options
 * @param {boolean} [whole] It has room for every podium and ruling at once, as a saved picture has.
 */
export function resultsSheet(options, whole) {
  const [head, steps, fastest, stewards, lines] = [heading(options), podiums(), fastestLap(), rulingList(whole), table()];
  const body = el("div", "spread", el("div", "honours", steps.element, fastest.element, stewards.element), lines.element);
  return {
    element: el("section", "sheet", head.element, body),

    /** @type {(shown: import("./classification.js").Classification, pages: Page<Row>[], turn: number) => void} */
    update(shown, pages, turn) {
      const { race, standings } = shown;
      const index = turn % pages.length;
      const { className, field } = pages[index];
      const colours = palette(standings);
      const points = race.void ? undefined : shown.points;
      const context = { race, colours, points, withClass: !className && colours.classes.length > 0, fastest: fastestOf(field, race) };
      const ofField = pages.filter((page) => page.field === field);

      head.update({
        title: `${kindName(race)} results`, className, status: status(race), page: index, pages: pages.length,
        about: [race.track, race.name !== kindName(race) && race.name, soFar(race)],
      });
      body.style.setProperty("--lines", String(pages[index].rows.length));
      const rulingLines = stewards.update(shown, field, Math.floor(turn / pages.length) * ofField.length + ofField.indexOf(pages[index]));
      steps.update(pages[index], context, whole ? field.length : rulingLines > FEW_RULING_LINES ? 3 : 4, turn);
      fastest.update(field, isRace(race) ? context.fastest : undefined);
      lines.update(pages[index], index, context);
    },
  };
}
