// A page of the grid: who is on pole, and the field two by two.

/** @import { Race, Row } from "../../racefeed.js" */

import { formatClock, formatTime } from "../../racefeed.js";
import { el, keyedList } from "../lib/dom.js";
import { palette } from "../lib/identity.js";
import { isRace } from "../lib/session.js";
import { count } from "../lib/words.js";
import { part } from "../overlay/graphic.js";
import { heading } from "../sheet/heading.js";
import { hero } from "../sheet/hero.js";
import { beforeGo } from "./order.js";
import { gridSlot } from "./slot.js";

/** With more classes than fit beside the grid, only the first car of all is featured. */
const MOST_POLES = 5;

/**
 * @typedef {object} Start
 * @property {Race} race
 * @property {Row[]} standings
 * @property {import("./order.js").Order} order
 * @property {Record<string, number>} [times] Each racer's qualifying lap, by its id.
 */

/**
 * The first car of each class, or of the field.
 * @param {import("../sheet/pages.js").Page<Row>} page
 */
function poleSitters({ className, field }) {
  const ofClasses = className ? [] : field.filter((row) => row.class_pos === 1);
  return ofClasses.length > 1 && ofClasses.length <= MOST_POLES ? ofClasses : field.slice(0, 1);
}

/** @param {import("../overlay/options.js").Options} options */
export function gridSheet(options) {
  const head = heading(options);
  const [poles, list] = [part("pole", el("ol", "poles")), part("slots", el("ol", "slots"))];
  const element = el("section", "sheet", head.element, el("div", "spread", poles, list));
  const [syncPoles, syncSlots] = [keyedList(poles, () => hero("pole")), keyedList(list, gridSlot)];
  return {
    element,

    /** @type {(start: Start, pages: import("../sheet/pages.js").Page<Row>[], turn: number) => void} */
    update({ race, standings, order, times }, pages, turn) {
      const page = turn % pages.length;
      const { className, field, rows } = pages[page];
      const colours = palette(standings);
      const timeOf = (/** @type {Row} */ row) => formatTime(isRace(race) ? times?.[row.id] : row.status === "disqualified" ? undefined : row.best_lap_ms);
      const length = race.laps ? count(race.laps, "lap") : formatClock(race.duration_ms);
      head.update({ title: order.title, className, about: [race.track, race.name, isRace(race) && length], page, pages: pages.length });

      const sitters = order.pole ? poleSitters(pages[page]).filter((row) => isRace(race) || timeOf(row)) : [];
      syncPoles(sitters.map((_, i) => `${className}/${i}`)).forEach((card, i) => {
        const row = sitters[i];
        card.element.classList.toggle("poster", sitters.length <= 2);
        card.update(row, colours, { label: sitters.length > 1 ? `${row.class} pole` : order.pole, figure: timeOf(row) });
      });

      element.style.setProperty("--pairs", String(Math.ceil(Math.max(...pages.map((each) => each.rows.length)) / 2)));
      list.classList.toggle("with-photos", field.some((row) => row.photo));
      list.classList.toggle("with-times", field.some(timeOf));
      syncSlots(rows.map((_, i) => `${page}/${i}`)).forEach((slot, i) => {
        // After a stop, a racer's tyre is no longer the one that it started on.
        slot.update(rows[i], { withClass: !className, withTyre: beforeGo(race), time: timeOf(rows[i]) });
        colours.paint(slot.element, rows[i]);
        slot.element.style.setProperty("--slot", String(i));
      });
    },
  };
}
