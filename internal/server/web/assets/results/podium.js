// The first three of the field, or of each class.

/** @import { Row } from "../../racefeed.js" */
/** @import { RowContext } from "./table.js" */

import { formatTime } from "../../racefeed.js";
import { el, keyedList, setData, setText } from "../lib/dom.js";
import { isRace } from "../lib/session.js";
import { part } from "../overlay/graphic.js";
import { hero } from "../sheet/hero.js";
import { groups, paginate } from "../sheet/pages.js";
import { deservesPodium, outcome } from "./figures.js";

function podium() {
  const [name, list] = [el("h2", "clip"), el("ol", "steps")];
  const element = el("section", "rostrum", name, list);
  const sync = keyedList(list, () => hero("step"));
  return {
    element,

    /** @type {(className: string | undefined, rows: Row[], context: RowContext) => void} */
    update(className, rows, { race, colours }) {
      setText(name, className);
      colours.paint(element, rows[0]);
      sync(rows.map((_, i) => String(i))).forEach((step, i) => {
        const row = rows[i];
        step.update(row, colours, { pos: row.pos, figure: isRace(race) ? outcome(row, race).text : formatTime(row.best_lap_ms) });
      });
    },
  };
}

export function podiums() {
  const element = part("podium", el("div", "podium"));
  const sync = keyedList(element, podium);
  return {
    element,

    /**
     * @param {import("../sheet/pages.js").Page<Row>} page
     * @param {RowContext} context
     * @param {number} most How many podiums there is room for. More take turns.
     * @param {number} turn
     */
    update({ className, field }, context, most, turn) {
      const all = groups(field, { group: context.withClass && "class" })
        .map((group) => ({ name: group.className, rows: group.field.slice(0, 3).filter((row) => row.pos && deservesPodium(row, context.race)) }))
        .filter(({ rows }) => rows.length);
      const turns = paginate({ field: all }, most);
      const shown = turns[turn % turns.length]?.rows ?? [];
      setData(element, "size", all.length < 2 ? "large" : turns[0].rows.length === 2 ? "medium" : "small");
      sync(shown.map(({ name }) => `${className}/${name}`)).forEach((view, i) => view.update(shown[i].name, shown[i].rows, context));
    },
  };
}
