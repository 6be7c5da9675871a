// The controls of a replay.

import { formatClock } from "../../racefeed.js";
import { address, ask } from "../lib/daemon.js";
import { byId, el, keyedList, setText } from "../lib/dom.js";

/** @typedef {{file: string, position_ms: number, duration_ms?: number, speed: number, paused: boolean, seekable: boolean, ended: boolean}} Replay */

const SPEEDS = [0.25, 0.5, 1, 2, 5, 10, 30];

const seek = /** @type {HTMLInputElement} */ (byId("seek"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const syncSpeeds = keyedList(speed, (value) => ({ element: Object.assign(el("option", "", `${value}×`), { value }) }));

/** @type {Replay | undefined} */
let shown;
let dragging = false;
/** Rises as each command starts and ends, so that an answer from before one can be told. */
let commands = 0;

/** @param {Replay | undefined} replay */
function draw(replay) {
  byId("replay").hidden = !replay;
  if (!replay) return;
  setText(byId("play"), replay.ended && replay.seekable ? "Restart" : replay.paused ? "Play" : "Pause");
  setText(byId("duration"), formatClock(replay.duration_ms));
  seek.disabled = !replay.seekable || replay.duration_ms === undefined;
  // The thumb moves in whole steps, and the last one must include the end.
  const step = Number(seek.step);
  seek.max = String(Math.ceil((replay.duration_ms ?? replay.position_ms) / step) * step);
  if (!dragging) {
    seek.value = String(replay.position_ms);
    setText(byId("position"), formatClock(replay.position_ms));
  }
  if (replay.speed !== shown?.speed) {
    syncSpeeds([...new Set([...SPEEDS, replay.speed])].sort((a, b) => a - b).map(String));
    speed.value = String(replay.speed);
  }
  shown = replay;
}

/** @param {{paused?: boolean, speed?: number, position_ms?: number}} change */
async function command(change) {
  commands++;
  const { data, error } = await ask(address("v1/replay"), change);
  commands++;
  setText(byId("replay-error"), error);
  if (error) speed.value = String(shown?.speed);
  else draw(data);
}

/**
 * Asks where the replay is, and shows it.
 * @param {string} role
 * @returns {Promise<Replay | undefined>}
 */
export async function refreshReplay(role) {
  const before = commands;
  const replay = role === "replay" ? (await ask(address("v1/replay"))).data : undefined;
  if (commands === before) draw(replay);
  return replay;
}

byId("play").addEventListener("click", () =>
  command(shown?.ended && shown.seekable ? { position_ms: 0, paused: false } : { paused: !shown?.paused }));
speed.addEventListener("change", () => command({ speed: Number(speed.value) }));
seek.addEventListener("input", () => {
  dragging = true;
  setText(byId("position"), formatClock(Number(seek.value)));
});
seek.addEventListener("change", () => command({ position_ms: Number(seek.value) }).finally(() => (dragging = false)));
// A thumb that is put back where it was makes no change.
seek.addEventListener("pointerup", () => (dragging = false));
