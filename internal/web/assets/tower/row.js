// One racer's row of the tower.

import { el, setData, setText, show } from "../lib/dom.js";
import { isOut } from "../lib/field.js";
import { showTyre } from "../lib/identity.js";
import { COLUMNS } from "./columns.js";

/** How long a change of place is marked. */
const MOVE_MS = 3000;

/**
 * @param {string} id
 * @param {string[]} columns
 */
export function towerRow(id, columns) {
  const pos = el("b", "pos");
  const values = columns.map((name) => el("span", COLUMNS[name].style === "tyre" ? "tyre" : `clip ${COLUMNS[name].style ?? ""}`));
  const cells = columns.map((name, i) => el("div", `cell col-${name}`, values[i]));
  const badges = el("div", "badges", el("i", "chequer"), el("i", "stopwatch"));
  const element = el("li", "row", pos, el("i", "stripe"), ...cells, badges);
  element.dataset.id = id;
  let unmark = 0;

  return {
    id,
    element,

    /**
     * @param {import("../../racefeed.js").Row} row
     * @param {import("./columns.js").Scene} scene
     * @param {boolean[]} wanted For each column.
     */
    update(row, scene, wanted) {
      const ahead = scene.rows[scene.rows.indexOf(row) - 1];
      setText(pos, row.pos);
      columns.forEach((name, i) => {
        cells[i].toggleAttribute("hidden", !wanted[i]);
        if (name === "tyre") showTyre(values[i], row.tyre);
        else show(values[i], COLUMNS[name].read(row, scene, ahead));
      });
      element.classList.toggle("out", isOut(row) || !!row.stale);
      element.classList.toggle("finished", row.status === "finished" && scene.race.phase !== "finished");
      element.classList.toggle("focus", row.id === scene.race.focus);
      element.classList.toggle("holds-fastest", row.id === scene.race.fastest_lap?.id);
    },

    /** @param {"up" | "down"} direction */
    markMove(direction) {
      setData(element, "move", direction);
      clearTimeout(unmark);
      unmark = setTimeout(() => setData(element, "move", false), MOVE_MS);
    },
  };
}
