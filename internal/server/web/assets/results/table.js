// The classification.

/** @import { Race, Row } from "../../racefeed.js" */

import { formatTime } from "../../racefeed.js";
import { el, keyedList, setData, setStyledText, setText } from "../lib/dom.js";
import { isOut } from "../lib/field.js";
import { isRace } from "../lib/session.js";
import { pointsText } from "../lib/words.js";
import { part } from "../overlay/graphic.js";
import { entrantCells, showEntrantColumns } from "../sheet/entrant.js";
import { lapsCompleted, outcome, penaltySummary } from "./figures.js";

/**
 * @typedef {object} RowContext
 * @property {Race} race
 * @property {import("../lib/identity.js").Palette} colours
 * @property {boolean} withClass
 * @property {Record<string, number>} [points] What each racer scored.
 * @property {Row} [fastest] Who has the best lap.
 */

function line() {
  const [pos, number, group] = [el("b", "place"), el("span", "number clip"), el("span", "chip clip")];
  const penalty = el("b", "sanction");
  const who = entrantCells(penalty);
  const [laps, best, time, scored] = [el("span", "laps"), el("span", "best"), el("b", "time"), el("b", "points")];
  const element = el("li", "line result", pos, el("i", "livery"), number, group, ...who.elements, laps, best, time, scored);
  return {
    element,

    /**
     * @param {Row} row
     * @param {RowContext} context
     */
    update(row, { race, colours, withClass, fastest, points }) {
      setData(element, "id", row.id);
      element.classList.toggle("unclassified", isRace(race) ? isOut(row) : row.status === "disqualified");
      colours.paint(element, row);
      setText(pos, row.pos);
      setText(number, row.number);
      setText(group, withClass && row.class_pos ? `${row.class} · ${row.class_pos}` : "");
      who.update(row);
      setText(penalty, penaltySummary(row));
      setText(laps, lapsCompleted(row, race));
      setStyledText(best, { text: formatTime(row.best_lap_ms), tone: row.id === fastest?.id && "overall" });
      setStyledText(time, outcome(row, race));
      setText(scored, points?.[row.id] ? pointsText(points[row.id]) : "");
    },
  };
}

export function table() {
  const time = el("span", "time");
  const headings = el("div", "columns", el("span", "laps", "Laps"), el("span", "best", "Best lap"), time, el("span", "points", "Pts"));
  const list = part("rows", el("ol", "lines"));
  const element = el("div", "classification", part("headings", headings), list);
  const sync = keyedList(list, line);
  return {
    element,

    /**
     * @param {import("../sheet/pages.js").Page<Row>} page
     * @param {number} index Of the page.
     * @param {RowContext} context
     */
    update({ field, rows }, index, context) {
      setText(time, isRace(context.race) ? "Time" : "Gap");
      element.classList.toggle("by-lap", !isRace(context.race));
      element.classList.toggle("with-classes", context.withClass);
      element.classList.toggle("with-points", field.some((row) => context.points?.[row.id]));
      showEntrantColumns(element, field);
      sync(rows.map((_, i) => `${index}/${i}`)).forEach((view, i) => {
        view.update(rows[i], context);
        view.element.style.setProperty("--slot", String(i));
      });
    },
  };
}
