// The lines of a championship, on the sheet and on the panel.

/** @import { Contender } from "./table.js" */

import { el, keyedList, setData, setStyledText, setText } from "../lib/dom.js";
import { pointsText } from "../lib/words.js";
import { part } from "../overlay/graphic.js";
import { entrantCells, showEntrantColumns } from "../sheet/entrant.js";
import { gainText, movement } from "./table.js";

function line() {
  const [pos, moved, who] = [el("b", "place"), el("b", "moved"), entrantCells()];
  const [wins, behind, gain, points] = [el("span", "wins"), el("span", "behind"), el("b", "gain"), el("b", "points")];
  const element = el("li", "line contender", pos, moved, el("i", "livery"), ...who.elements, wins, behind, gain, points);
  return {
    element,

    /** @type {(row: Contender, leader: Contender) => void} */
    update(row, leader) {
      setData(element, "name", row.name);
      setText(pos, row.pos);
      setStyledText(moved, movement(row));
      who.update(row);
      setText(wins, row.wins || "");
      setText(behind, row.points < leader.points ? `−${pointsText(leader.points - row.points)}` : "");
      setText(gain, gainText(row));
      setText(points, pointsText(row.points));
    },
  };
}

export function lines() {
  const gain = el("span", "gain");
  const headings = el("div", "columns", el("span", "wins", "Wins"), el("span", "behind", "Gap"), gain, el("span", "points", "Points"));
  const list = part("rows", el("ol", "lines"));
  const element = el("div", "classification", part("headings", headings), list);
  const sync = keyedList(list, line);
  return {
    element,

    /**
     * @param {import("../sheet/pages.js").Page<Contender>} page
     * @param {number} index Of the page.
     * @param {import("../lib/identity.js").Palette} colours
     */
    update({ field, rows }, index, colours) {
      showEntrantColumns(element, field);
      const changed = field.some((row) => row.points_change || row.pos_change);
      element.classList.toggle("with-changes", changed);
      setText(gain, changed ? "Scored" : "");
      sync(rows.map((_, i) => `${index}/${i}`)).forEach((view, i) => {
        view.update(rows[i], field[0]);
        colours.paint(view.element, rows[i]);
        view.element.style.setProperty("--slot", String(i));
      });
    },
  };
}
