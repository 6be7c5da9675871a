// The top of the timing screen: the session, and whether what is shown is live.

/** @import { Connection, State, Weather } from "../../racefeed.js" */

import { formatClock, formatTime, pageOptions } from "../../racefeed.js";
import { address, ask } from "../lib/daemon.js";
import { byId, setData, setText, show } from "../lib/dom.js";
import { splitName } from "../lib/identity.js";
import { FLAGS, flag, kindName, progress } from "../lib/session.js";
import { isolate } from "../lib/words.js";

const RECHECK_MS = 2000;

/** @param {string} text */
function notify(text) {
  setText(byId("notice"), text);
  byId("notice").hidden = !text;
}

/** @param {Weather} weather */
function weatherText({ sky, air_c, track_c, rain_pct }) {
  /** @type {(label: string, value: number | undefined, unit: string) => string} */
  const figure = (label, value, unit) => (value === undefined ? "" : `${label} ${Math.round(value)}${unit}`);
  return [sky && isolate(sky.replaceAll("_", " ")), figure("Air", air_c, " °C"), figure("Track", track_c, " °C"), figure("Rain", rain_pct, "%")]
    .filter(Boolean).join(" · ");
}

/** @param {State} state */
export function drawMasthead({ race, standings, live }) {
  const waiting = race.phase === "waiting";
  const { label, value, total } = waiting ? { label: "", value: "", total: "" } : progress(race);
  const shown = flag(race) ?? (race.phase === "running" && race.track_status ? FLAGS.green : undefined);
  const fastest = standings.find((row) => row.id === race.fastest_lap?.id);
  setText(byId("track"), race.track ?? "Live timing");
  setText(byId("kind"), waiting ? "" : `${race.name ? isolate(race.name) : kindName(race)} · ${formatClock(race.t_ms)}`);
  setText(byId("weather"), weatherText(race.weather ?? {}));
  setText(byId("progress-label"), label);
  setText(byId("progress"), value);
  setText(byId("progress-total"), total);
  setText(byId("flag"), shown?.text);
  setData(byId("flag"), "flag", shown?.colour);
  setText(byId("fastest"), fastest && `Fastest lap ${formatTime(race.fastest_lap?.ms)} ${splitName(fastest)[1]}`);
  show(byId("link"), live ? { text: pageOptions().delay ? "Delayed" : "Live", tone: "gain" } : { text: "No data", tone: "slower" });
  notify(standings.length ? "" : "Waiting for a race. The home page shows whether the game is being heard.");
}

/**
 * Says why there is no connection. A WebSocket never tells, so the same is asked over HTTP.
 * @param {Connection} feed
 */
export function explainOutages(feed) {
  async function check() {
    if (!feed.connected) {
      const { feed: name, delay, hz } = pageOptions();
      const { error } = await ask(address("v1/state", { feed: name, delay, hz, view: "tower" }));
      if (error && !feed.connected) notify(`Not connected: ${error}.`);
    }
    setTimeout(check, RECHECK_MS);
  }
  setTimeout(check, RECHECK_MS);
  feed.on("connection", (connected) => {
    if (!connected) show(byId("link"), { text: "Reconnecting", tone: "loss" });
  });
}
