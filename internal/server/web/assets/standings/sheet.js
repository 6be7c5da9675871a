// A page of the standings: the full sheet with its leader, or the side panel.

/** @import { Standings } from "../season/standings.js" */
/** @import { Options } from "../overlay/options.js" */
/** @import { Contender } from "./table.js" */

import { el, keyedList, setText } from "../lib/dom.js";
import { palette } from "../lib/identity.js";
import { dotted, pointsText } from "../lib/words.js";
import { part } from "../overlay/graphic.js";
import { heading } from "../sheet/heading.js";
import { hero } from "../sheet/hero.js";
import { lines } from "./lines.js";
import { contenders, stage, titleOf } from "./table.js";

const LIVE = "As it stands";

/** @typedef {{element: HTMLElement, update: (table: Standings, pages: import("../sheet/pages.js").Page<Contender>[], turn: number) => void}} View */

/**
 * @param {Options} options
 * @returns {View}
 */
export function standingsSheet(options) {
  const [head, leaders, list] = [heading(options), part("leader", el("ol", "leaders")), lines()];
  const element = el("section", "sheet", head.element, el("div", "spread", leaders, list.element));
  const sync = keyedList(leaders, () => hero("poster"));
  return {
    element,
    update(table, pages, turn) {
      const page = turn % pages.length;
      const { className, field: [first, second] } = pages[page];
      const colours = palette(contenders(table));
      head.update({ title: titleOf(table), className, about: [table.title ?? table.season, stage(table)], status: table.live ? LIVE : "", page, pages: pages.length });
      element.style.setProperty("--lines", String(pages[page].rows.length));
      list.update(pages[page], page, colours);

      // Nobody leads while the first place is shared.
      const [leader] = sync(first.pos === second?.pos ? [] : [String(className)]);
      const lead = first.points - (second?.points ?? first.points);
      const note = dotted(first.points === 1 ? "point" : "points", lead > 0 && `${pointsText(lead)} ahead`);
      // A team's logo takes the place of a photo.
      leader?.element.classList.toggle("of-team", table.of === "teams");
      leader?.update(table.of === "teams" ? { ...first, photo: first.logo, logo: undefined } : first, colours, { label: "Leader", figure: pointsText(first.points), note });
    },
  };
}

/**
 * @param {Options} options
 * @returns {View}
 */
export function standingsPanel(options) {
  const [title, status, list] = [part("title", el("h1", "clip")), part("status", el("b", "clip")), lines()];
  const element = el("section", "sheet panel", part("header", el("header", "", title, status)), list.element);
  return {
    element,
    update(table, pages, turn) {
      const page = turn % pages.length;
      setText(title, options.title ?? titleOf(table));
      setText(status, dotted(pages[page].className, table.live ? LIVE : stage(table)));
      status.classList.toggle("live", !!table.live);
      element.style.setProperty("--lines", String(pages[page].rows.length));
      list.update(pages[page], page, palette(contenders(table)));
    },
  };
}
