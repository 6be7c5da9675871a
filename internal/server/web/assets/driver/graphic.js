// One racer's display.

import { featuredRacer } from "../../racefeed.js";
import { el } from "../lib/dom.js";
import { palette } from "../lib/identity.js";
import { part } from "../overlay/graphic.js";
import { nameplate } from "../overlay/nameplate.js";
import { alerts } from "./alerts.js";
import { clock, factList, sectorBar } from "./card.js";

/** @type {import("../overlay/graphic.js").Size} */
export const size = ({ mode }, [width, height]) => [width, mode === "expanded" ? 600 : height];

/** @type {import("../overlay/graphic.js").Mount} */
export function mount(root, options) {
  const expanded = options.mode === "expanded";
  const { precision } = options;
  const header = part("racer", el("header", "side"));
  const drawPlate = nameplate(header);
  const [time, sectors, facts, notices] = [clock(expanded, precision), sectorBar(precision), factList(precision), alerts(expanded)];
  root.append(el("div", "card", header, time.element, sectors.element, facts.element), notices.element);

  return {
    draw(state, reset) {
      const { race, standings } = state;
      const row = featuredRacer(state, options.racer);
      if (!row) return false;
      drawPlate(row, palette(standings));
      time.update(row, state, reset);
      notices.update(row, state);
      if (expanded) {
        sectors.update(row);
        facts.update(row, race);
      }
      return true;
    },
  };
}
