// The top of the timing screen: the session, and whether what is shown is live.

/** @import { State, Weather } from "../../racefeed.js" */
/** @import { StyledText } from "../lib/dom.js" */
/** @import { Replay } from "../lib/replay.js" */
/** @import { Outage } from "./outage.js" */

import { formatClock, formatTime, splitName } from "../../racefeed.js";
import { byId, setData, setStyledText, setText } from "../lib/dom.js";
import { replayText } from "../lib/replay.js";
import { rulingText } from "../lib/rulings.js";
import { FLAGS, flag, kindName, progress } from "../lib/session.js";
import { dotted, isolate } from "../lib/words.js";
import { raceDate } from "../races/words.js";
import { DELAY_MS, DELAY_TEXT } from "./delay.js";

/** @type {Pick<State, "race" | "standings">} */
const NO_RACE = { race: { phase: "waiting" }, standings: [] };

/** @type {typeof progress} */
function progressOf(race) {
  if (race.phase === "waiting") return { label: "", value: "" };
  return race.unordered && race.phase === "countdown" ? { label: "", value: "Entry list" } : progress(race);
}

/** @type {typeof flag} What the stewards have ruled of the whole race takes the place of a flag. */
function verdict(race) {
  if (race.void) return { colour: "red", text: rulingText({ kind: "void" }) };
  return race.declared ? { colour: "white", text: rulingText({ kind: "declare", lap: race.laps }) } : undefined;
}

/** @param {Weather} weather */
function weatherText({ sky, air_c, track_c, rain_pct }) {
  /** @type {(label: string, value: number | undefined, unit: string) => string} */
  const figure = (label, value, unit) => (value === undefined ? "" : `${label} ${Math.round(value)}${unit}`);
  return [sky && isolate(sky.replaceAll("_", " ")), figure("Air", air_c, " °C"), figure("Track", track_c, " °C"), figure("Rain", rain_pct, "%")]
    .filter(Boolean).join(" · ");
}

/**
 * @param {State | undefined} state
 * @param {boolean} archived
 * @param {Outage} outage
 * @param {Replay | undefined} replay
 * @returns {StyledText}
 */
function connectionStatus(state, archived, outage, replay) {
  if (outage.lost) return { text: "Reconnecting", tone: "loss" };
  if (archived) return { text: "Archive", tone: "pit" };
  if (!state) return { text: outage.connected ? "" : "Connecting" };
  if (state.race.replay || replay) return { text: dotted(replayText(replay), !!DELAY_MS && `delayed ${DELAY_TEXT}`), tone: "pit" };
  if (state.live) return { text: DELAY_MS ? `Delayed ${DELAY_TEXT}` : "Live", tone: "gain" };
  return { text: DELAY_MS && !state.race.run ? "Waiting" : "No data", tone: "slower" };
}

/**
 * @param {State | undefined} state
 * @param {boolean} archived
 * @param {Outage} outage
 * @param {Replay | undefined} replay
 * @param {string} notice Why there is no race to show.
 */
export function drawHeader(state, archived, outage, replay, notice) {
  const { race, standings } = state ?? NO_RACE;
  const waiting = race.phase === "waiting";
  const { label, value, total } = progressOf(race);
  const shown = verdict(race) ?? flag(race) ?? (race.phase === "running" && race.track_status ? FLAGS.green : undefined);
  const fastest = standings.find((row) => row.id === race.fastest_lap?.id);
  setText(byId("track"), race.track ?? "Live timing");
  setText(byId("kind"), waiting ? "" : dotted(race.name ? isolate(race.name) : kindName(race), formatClock(race.t_ms), archived && raceDate(race)));
  setText(byId("weather"), weatherText(race.weather ?? {}));
  setText(byId("progress-label"), label);
  setText(byId("progress"), value);
  setText(byId("progress-total"), total);
  setText(byId("flag"), shown?.text);
  setData(byId("flag"), "flag", shown?.colour);
  setText(byId("fastest"), fastest && `Fastest lap ${formatTime(race.fastest_lap?.ms)} ${splitName(fastest)[1]}`);
  setStyledText(byId("link"), connectionStatus(state, archived, outage, replay));
  const text = outage.reason ? `Not connected: ${outage.reason}.` : notice;
  setText(byId("notice"), text);
  byId("notice").hidden = !text;
}
