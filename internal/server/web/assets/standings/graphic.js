// The championship: a full sheet before and after a session, and a side panel during one.

import { setData } from "../lib/dom.js";
import { followStandings, isUnderWay } from "../lib/season.js";
import { pageTurner, paginate } from "../sheet/pages.js";
import { standingsPanel, standingsSheet } from "./sheet.js";
import { championships } from "./table.js";

const PAGE_ROWS = 22;

/** @type {import("../overlay/graphic.js").Size} */
export const size = ({ layout, rows }, usual) => (layout === "panel" ? [440, 100 + 32 * rows] : usual);

/** @type {import("../overlay/graphic.js").Mount} */
export function mount(root, options) {
  const { season, of, after } = options;
  const [sheet, panel] = [standingsSheet(options), standingsPanel(options)];
  const standings = followStandings(({ name }) => name === (season ?? name));
  const turnPage = pageTurner();
  let showing = false;

  return {
    close: standings.stop,
    draw({ race }, reset) {
      const query = { season, of, after, race: race.key, live: isUnderWay(race) && !after ? "true" : "" };
      const table = standings.read(race.key ?? "no race", query)?.table;
      const view = options.layout === "panel" || (options.layout === "auto" && isUnderWay(race)) ? panel : sheet;
      const pages = (table ? championships(table, options.class) : [])
        .flatMap((group) => (view === panel ? [{ ...group, rows: group.field.slice(0, options.rows) }] : paginate(group, PAGE_ROWS)));
      const restart = reset || !showing || !view.element.isConnected;
      showing = pages.length > 0;
      if (!table || !showing) return false;

      if (!view.element.isConnected) root.replaceChildren(view.element);
      setData(root, "place", view === sheet && "centre");
      view.update(table, pages, turnPage(restart, () => 1000 * options.cycle));
      return true;
    },
  };
}
