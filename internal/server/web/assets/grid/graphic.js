// The starting grid.

import { getDelayed } from "../lib/daemon.js";
import { follower } from "../lib/poller.js";
import { isRace } from "../lib/session.js";
import { groups, pageTurner, paginate } from "../sheet/pages.js";
import { startingOrder } from "./order.js";
import { gridSheet } from "./sheet.js";

const PAGE_SLOTS = 24;
const QUICKEST_TURN_MS = 1000;
/** Racers may still be joining, and a ruling can strike a qualifying lap. */
const ASK_AGAIN_MS = 3000;

/** @type {(race: string | undefined) => Promise<{qualifying_ms?: Record<string, number>} | undefined>} */
const loadQualifying = async (race) => (await getDelayed("v1/grid", { race })).data;

/** @type {import("../overlay/graphic.js").Mount} */
export function mount(root, options) {
  const cycleMs = 1000 * options.cycle;
  const sheet = gridSheet(options);
  root.append(sheet.element);
  const qualifying = follower(loadQualifying, ASK_AGAIN_MS);
  const turnPage = pageTurner();
  let countdownMs = Infinity;
  let showing = false;

  return {
    close: qualifying.stop,
    draw(state, reset) {
      const { race, standings } = state;
      const order = startingOrder(state);
      const pages = groups(order.rows, options).flatMap((group) => paginate(group, PAGE_SLOTS, 2));
      const restart = reset || !showing;
      showing = pages.length > 0;
      const times = qualifying.read(showing && isRace(race) ? race.key : undefined, race.key)?.qualifying_ms;
      if (!showing) return false;

      // A game that does not say when the lights will go out holds its clock just short of 0.
      const { t_ms = 0 } = race;
      if (restart) countdownMs = -t_ms >= QUICKEST_TURN_MS ? -t_ms : Infinity;
      // The first time through, the pages hurry if that is what it takes to show them all before GO.
      const hurriedMs = Math.min(cycleMs, Math.max(QUICKEST_TURN_MS, countdownMs / pages.length));
      sheet.update({ race, standings, order, times }, pages, turnPage(restart, (turn) => (turn < pages.length ? hurriedMs : cycleMs)));
      return true;
    },
  };
}
