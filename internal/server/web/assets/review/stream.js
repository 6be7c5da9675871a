// The states of one review. They come by fetch, since a WebSocket or an EventSource would hide why a review was refused.

/** @import { State } from "../../racefeed.js" */

import { withKey } from "../lib/key.js";

const LOST = "racefeedd is not answering. Press Play to try again.";

/**
 * Passes on each state of a race from a time on, until the signal stops it. It never throws.
 * @param {{race: string, from?: number}} query
 * @param {AbortSignal} signal
 * @param {(state: State) => void} onState
 * @returns {Promise<string>} Why it ended, if the signal did not end it.
 */
export async function streamReview(query, signal, onState) {
  const { url, headers } = withKey("v1/stream", query);
  try {
    const response = await fetch(url, { headers, signal });
    if (!response.ok || !response.body) return `This cannot be reviewed: ${(await response.json()).error}.`;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const lines = (rest + piece.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data: ") && !signal.aborted) onState(JSON.parse(line.slice("data: ".length)));
    }
    return LOST;
  } catch {
    return LOST;
  }
}
