// The championship: a full sheet before and after a session, and a side panel during one.

/** @import { Show, State } from "../../racefeed.js" */

import { setData } from "../lib/dom.js";
import { followStandings, isUnderWay } from "../lib/season.js";
import { isRace } from "../lib/session.js";
import { identifyParts } from "../overlay/graphic.js";
import { pageTurner, paginate } from "../sheet/pages.js";
import { standingsPanel, standingsSheet } from "./sheet.js";
import { championships } from "./table.js";

const PAGE_ROWS = 22;

/** @type {import("../overlay/graphic.js").Size} */
export const size = ({ layout, rows }, usual) => (layout === "panel" ? [440, 100 + 32 * rows] : usual);

/** Automatic direction's turns are too short for many classes, so each begins with the next class. */
let automaticTurns = 0;

/**
 * Whether there is racing to keep clear of. Automatic direction takes the tower off once a session is decided, though stragglers may be running.
 * @type {(state: State & {show?: Show}, auto: boolean) => boolean}
 */
function isRacing({ race, show }, auto) {
  const isDecided = auto && !show?.graphics.tower.on && (race.phase === "chequered" || !isRace(race));
  return isUnderWay(race) && !isDecided;
}

/** @type {import("../overlay/graphic.js").Mount} */
export function mount(root, options, host) {
  const { season, of, after } = options;
  const [sheet, panel] = [standingsSheet(options), standingsPanel(options)];
  const standings = followStandings(({ name }) => name === (season ?? name));
  const turnPage = pageTurner();
  const firstClass = host.auto ? automaticTurns++ : 0;
  let showing = false;
  /** @type {{table?: import("../season/standings.js").Standings, turn?: number}} */
  let drawn = {};

  return {
    close: standings.stop,
    draw(state, reset) {
      const { race } = state;
      const query = { season, of, after, race: race.key, live: isUnderWay(race) && !after ? "true" : "" };
      const table = standings.read(race.key ?? "no race", query);
      const view = options.layout === "panel" || (options.layout === "auto" && isRacing(state, host.auto)) ? panel : sheet;
      const classes = table ? championships(table, options.class) : [];
      const pages = classes.map((_, i) => classes[(firstClass + i) % classes.length])
        .flatMap((group) => (view === panel ? [{ ...group, rows: group.field.slice(0, options.rows) }] : paginate(group, PAGE_ROWS)));
      const restart = reset || !showing || !view.element.isConnected;
      showing = pages.length > 0;
      if (!table || !showing) return false;

      if (!view.element.isConnected) {
        root.replaceChildren(view.element);
        if (!host.program) identifyParts(root);
      }
      setData(root, "place", view === sheet && "centre");
      const turn = turnPage(restart, () => 1000 * options.cycle);
      // Most ticks bring neither a new table nor a new page.
      if (restart || table !== drawn.table || turn !== drawn.turn) view.update(table, pages, turn);
      drawn = { table, turn };
      return true;
    },
  };
}
