// The last circuit learnt, kept in the browser so that a reloaded map is whole at once.

import { Circuit } from "./circuit.js";

const key = (/** @type {string} */ feed) => `racefeedd.circuit.${feed}`;

/**
 * @param {string} feed
 * @param {string} track
 */
export function recall(feed, track) {
  try {
    const saved = JSON.parse(localStorage.getItem(key(feed)) ?? "{}");
    return new Circuit(saved.track === track ? saved.outline : undefined);
  } catch {
    return new Circuit();
  }
}

/**
 * @param {string} feed
 * @param {string} track
 * @param {Circuit} circuit
 */
export function remember(feed, track, circuit) {
  try {
    localStorage.setItem(key(feed), JSON.stringify({ track, outline: circuit.outline() }));
  } catch {
    // Without storage, the circuit is learnt again next time.
  }
}
