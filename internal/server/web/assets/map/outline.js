// The outline of the track on air, as the daemon has learnt it.

/** @import { State } from "../../racefeed.js" */
/** @import { Point } from "./board.js" */

import { pageOptions } from "../../racefeed.js";
import { getJSON } from "../lib/daemon.js";

/** How long to wait before asking again: for a whole outline, and for one that is still being learnt. */
const [SETTLED_MS, LEARNING_MS] = [5000, 1000];

/** @typedef {{feed: string, run?: number, track?: string, whole: boolean, closed: boolean, covered: number, road: Point[][]}} Outline */

/**
 * Returns a function that gives the outline for a state, and asks the daemon when that is due.
 * The outline is the same object until its road changes, and undefined until the daemon has first been asked.
 * @param {() => void} changed
 * @returns {(state: State) => Outline | undefined}
 * @param {import("../overlay/graphic.js").Host["loadOutline"]} [load]
 */
export function watchOutline(changed, load) {
  /** @type {Outline | undefined} */
  let outline;
  let [askedFor, dueMs, asking] = ["", 0, false];

  /** @param {State} state */
  async function refresh({ feed, race }) {
    asking = true;
    /** @type {{data?: Outline}} */
    const { data } = await (load?.() ?? getJSON("v1/track", { feed, delay: pageOptions().delay }));
    const fits = data && data.track === race.track;
    [asking, dueMs] = [false, performance.now() + (fits && data.whole && data.run === race.run ? SETTLED_MS : LEARNING_MS)];
    // Through an outage the road stays as it is.
    const kept = outline?.feed === feed && outline.track === race.track ? outline : undefined;
    const next = fits ? data : (kept ?? { feed, track: race.track, whole: false, closed: false, covered: 0, road: [] });
    if (kept && String(next.road) === String(kept.road)) return;
    outline = next;
    changed();
  }

  return (state) => {
    const { feed, race } = state;
    const subject = JSON.stringify([feed, race.run, race.track]);
    if (!asking && (subject !== askedFor || performance.now() >= dueMs)) {
      askedFor = subject;
      void refresh(state);
    }
    return outline?.feed === feed && outline.track === race.track ? outline : undefined;
  };
}
