// The results: the podium, the classification and the stewards' rulings.

import { followStandings, isUnderWay } from "../lib/season.js";
import { groups, pageTurner, paginate } from "../sheet/pages.js";
import { classificationReader } from "./classification.js";
import { resultsSheet } from "./sheet.js";

const PAGE_ROWS = 22;

/** @type {import("../overlay/graphic.js").Mount} */
export function mount(root, options, host) {
  const cycleMs = 1000 * options.cycle;
  const sheet = resultsSheet(options);
  root.append(sheet.element);
  const classification = classificationReader(options, host);
  const season = followStandings(({ races = [] }, { race }) => races.includes(String(race)));
  const turnPage = pageTurner();
  let showing = false;

  return {
    close() {
      classification.close();
      season.stop();
    },
    draw(state, reset) {
      const shown = classification.read(state, reset);
      const pages = groups(shown?.standings ?? [], options).flatMap((group) => paginate(group, PAGE_ROWS));
      // An archived race goes on turning its pages while the next one loads.
      const restart = !showing || (reset && shown?.race === state.race);
      showing = pages.length > 0;
      const race = showing && !shown?.points ? shown?.race.key : undefined;
      const scored = season.read(race, { race, live: shown && isUnderWay(shown.race) ? "true" : "" })?.scored;
      if (!shown || !showing) return false;
      sheet.update({ ...shown, points: shown.points ?? scored }, pages, turnPage(restart, () => cycleMs));
      return true;
    },
  };
}
