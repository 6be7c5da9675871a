// What all overlays do: take their look from the URL, fit their source, and leave the picture when they have nothing to say.

/** @import { State } from "../../racefeed.js" */

import { connectPage } from "../lib/daemon.js";
import { byId, el } from "../lib/dom.js";

/** How long the last figures stay on air without the daemon. A restart fits inside it. */
const HOLD_MS = 15_000;

/**
 * Starts an overlay.
 * @param {import("./options.js").Options} options
 * @param {"full" | "tower"} view
 * @param {(state: State, fresh: boolean) => boolean} draw Reports whether there is anything to show.
 *   `fresh` says that this state does not follow from the last: a new race, a restart or a seek.
 */
export function stage(options, view, draw) {
  const overlay = byId("overlay");
  dress(options);
  keepInside(overlay);

  const feed = connectPage({ view });
  let run = "";
  let leaving = 0;
  feed.on("state", (state) => {
    const before = run;
    run = `${state.epoch}/${state.race.run}`;
    overlay.classList.toggle("on-air", state.standings.length > 0 && draw(state, run !== before));
  });
  feed.on("connection", (connected) => {
    clearTimeout(leaving);
    if (!connected) leaving = setTimeout(() => overlay.classList.remove("on-air"), HOLD_MS);
  });
  return feed;
}

/** @param {import("./options.js").Options} options */
function dress(options) {
  const root = document.documentElement;
  root.dataset.theme = options.text("theme");
  root.style.fontSize = `${16 * (options.number("scale") ?? 1)}px`;
  const accent = options.text("accent") ?? "";
  const colour = [`#${accent}`, accent].find((value) => CSS.supports("color", value));
  if (colour) root.style.setProperty("--accent", colour);
  const sheet = options.text("css");
  if (sheet) document.head.append(Object.assign(el("link"), { rel: "stylesheet", href: `../custom/${sheet}` }));
}

/**
 * Shrinks an overlay that its source would cut off.
 * @param {HTMLElement} overlay
 */
function keepInside(overlay) {
  const fit = () => {
    const factor = Math.min(1, innerWidth / overlay.offsetWidth, innerHeight / overlay.offsetHeight);
    overlay.style.transform = factor < 1 ? `scale(${factor})` : "";
  };
  new ResizeObserver(fit).observe(overlay);
  addEventListener("resize", fit);
}
