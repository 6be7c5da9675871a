// A session in words: how far along it is, and which flag is out.

/** @import { Race } from "../../racefeed.js" */

import { formatClock } from "../../racefeed.js";

export const KINDS = { race: "Race", practice: "Practice", qualifying: "Qualifying", time_attack: "Time attack" };

/** The colour and the name of each track status. */
export const FLAGS = {
  green: { colour: "green", text: "Green flag" },
  yellow: { colour: "yellow", text: "Yellow flag" },
  safety_car: { colour: "yellow", text: "Safety car" },
  virtual_safety_car: { colour: "yellow", text: "Virtual safety car" },
  red: { colour: "red", text: "Red flag" },
};

/** @param {Race} race */
export const isRace = (race) => (race.kind ?? "race") === "race";

/** @param {Race} race */
export const kindName = (race) => KINDS[race.kind ?? "race"];

/**
 * How far along it is, in three parts such as "Lap", "3" and "/ 6".
 * @param {Race} race
 * @returns {{label: string, value: string, total?: string}}
 */
export function progress(race) {
  const { phase, t_ms = 0, lap = 1, laps, duration_ms } = race;
  if (phase === "finished") return { label: isRace(race) ? "" : kindName(race), value: "Result" };
  if (phase === "countdown" && isRace(race)) return { label: "", value: race.unordered ? "Entry list" : "Starting grid" };
  if (isRace(race) && (laps || !duration_ms)) return { label: "Lap", value: String(lap), total: laps ? `/ ${laps}` : "" };
  const elapsed = Math.max(0, t_ms);
  // A clock that counts down reads 0:00 only when the time is up.
  const value = formatClock(duration_ms ? Math.max(0, duration_ms - elapsed + 999) : elapsed);
  return isRace(race) ? { label: "", value, total: "to go" } : { label: kindName(race), value };
}

/** @param {Race} race */
export function progressText(race) {
  const { label, value, total } = progress(race);
  return [label, value, total].filter(Boolean).join(" ");
}

/**
 * The flag that matters most now. Plain green running has none.
 * @param {Race} race
 * @returns {{colour: string, text: string} | undefined}
 */
export function flag(race) {
  const { phase, track_status = "green" } = race;
  if (phase === "finished") return undefined;
  if (phase === "chequered") return { colour: "chequered", text: "Chequered flag" };
  if (track_status !== "green") return FLAGS[track_status];
  if (phase === "paused") return { colour: "white", text: "Paused" };
  const lastLap = phase === "running" && isRace(race) && (race.laps ?? 0) > 1 && race.lap === race.laps;
  return lastLap ? { colour: "white", text: "Final lap" } : undefined;
}
