// The tower's header, and the banner that announces a fastest lap.

import { formatTime } from "../../racefeed.js";
import { byId, setData, setText } from "../lib/dom.js";
import { FLAGS, flag, kindName, progress } from "../lib/session.js";

const GREEN_MS = 5000;
const BANNER_MS = 7000;

let greenUntil = 0;
let hideBanner = 0;

/**
 * @param {import("../../racefeed.js").Race} race
 * @param {string | undefined} title
 * @param {string | undefined} className
 */
export function drawHeader(race, title, className) {
  const { label, value, total } = progress(race);
  const shown = flag(race) ?? (performance.now() < greenUntil ? FLAGS.green : undefined);
  setText(byId("title"), title ?? [className, race.track ?? kindName(race)].filter(Boolean).join(" · "));
  setText(byId("progress-label"), label);
  setText(byId("progress"), value);
  setText(byId("progress-total"), total);
  setText(byId("flag"), shown?.text);
  setData(byId("header"), "flag", shown?.colour);
}

/** Shows the green flag for a moment. */
export function waveGreen() {
  greenUntil = performance.now() + GREEN_MS;
}

/**
 * @param {string} name
 * @param {number | undefined} ms
 */
export function announceFastest(name, ms) {
  const banner = byId("fastest");
  setText(byId("fastest-name"), name);
  setText(byId("fastest-time"), formatTime(ms));
  banner.classList.add("shown");
  clearTimeout(hideBanner);
  hideBanner = setTimeout(() => banner.classList.remove("shown"), BANNER_MS);
}
