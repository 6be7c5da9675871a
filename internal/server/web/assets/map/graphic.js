// The track map.

/** @import { Row, State } from "../../racefeed.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Outline } from "./outline.js" */

import { pageOptions, shortCode } from "../../racefeed.js";
import { el, setText, svg } from "../lib/dom.js";
import { isOut, ofClass } from "../lib/field.js";
import { palette } from "../lib/identity.js";
import { part } from "../overlay/graphic.js";
import { SIDE } from "./board.js";
import { carsOn } from "./cars.js";
import { Estimator } from "./estimator.js";
import { RING, groundPoint, layOut } from "./layout.js";
import { watchOutline } from "./outline.js";

/** A field larger than this gets smaller cars. */
const CROWD = 30;
/** A car whose place is an estimate takes about this long over a correction. */
const ESTIMATE_MS = 2000;
const FULL_HZ = 5;

/** @type {Record<string, (row: Row) => string | number | undefined>} */
const LABELS = { pos: (row) => row.class_pos ?? row.pos, number: (row) => row.number, code: shortCode, none: () => "" };

/** @type {import("../overlay/graphic.js").Mount} */
export function mount(root, options, host) {
  const label = options.label;
  const view = { degrees: options.rotate, mirror: options.mirror === "yes" };
  const tickMs = 1000 / (pageOptions().hz ?? FULL_HZ);

  const [edge, road, line] = ["edge", "road", "line"].map((name) => part(name, svg("path", { class: name })));
  const [field, title] = [part("cars", el("div", "cars")), part("title", el("h1", "tab clip"))];
  root.append(el("div", "board", svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, "aria-hidden": "true" }, edge, road, line), field), title);
  root.dataset.label = label;

  const cars = carsOn(field);
  let estimator = new Estimator();
  /** @type {State | undefined} */
  let latest;
  /** @type {Layout | undefined} */
  let layout;
  /** @type {Outline | undefined} What the layout was made from. */
  let laidOutFrom;
  const outlineOf = watchOutline(() => latest && render(latest, false), host.loadOutline);

  /**
   * It gives nothing until the daemon has answered with the outline, so that a ring does not flash up before the circuit.
   * @param {State} state
   */
  function chooseLayout(state) {
    const located = options.shape !== "ring" && state.standings.some(groundPoint);
    const [before, outline] = [laidOutFrom, located ? outlineOf(state) : undefined];
    laidOutFrom = outline;
    if (!outline) return located ? undefined : RING;
    return outline.whole && outline === before ? layout : layOut(outline, state.standings, view);
  }

  /** @param {Layout} next */
  function drawRoad(next) {
    for (const path of [edge, road]) path.setAttribute("d", next.roadPath);
    line.setAttribute("d", next.linePath);
    root.style.setProperty("--height", String(next.height / SIDE));
    root.dataset.shape = next.shape;
  }

  /**
   * @param {State} state
   * @param {boolean} reset
   */
  function render(state, reset) {
    const [before, next] = [layout, chooseLayout(state)];
    const rows = ofClass(state.standings, options.class);
    layout = next;
    // While the outline loads, the map already goes on air. At a low rate, the next state could be long in coming.
    if (!next) return rows.some(groundPoint);
    if (next !== before) drawRoad(next);
    setText(title, options.title ?? state.race.track);
    const estimated = estimator.atGatesOnly && next === RING;
    root.classList.toggle("gated", estimated);
    root.classList.toggle("crowded", rows.length > CROWD);
    const entries = rows.map((row) => ({
      row,
      at: isOut(row) || row.stale ? undefined : next.place(row, estimator.dist(row)),
      label: LABELS[label](row),
      focus: row.id === state.race.focus,
    }));
    cars.update(entries, {
      road: next.road,
      everyMs: Math.max(tickMs, estimated ? ESTIMATE_MS : 0),
      jump: reset || next.shape !== before?.shape,
      colours: palette(state.standings),
    });
    return entries.some(({ at }) => at);
  }

  return {
    draw(state, reset) {
      latest = state.standings.length ? state : undefined;
      if (reset) estimator = new Estimator();
      if (!latest) return false;
      estimator.observe(state);
      return render(state, reset);
    },
    close() {
      latest = undefined;
      cars.stop();
    },
  };
}
