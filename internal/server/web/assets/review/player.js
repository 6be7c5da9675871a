// Playing, pausing and seeking. A paused review is closed, so that it holds none of the daemon's few places.

/** @import { State } from "../../racefeed.js" */

import { useListener } from "../ui/hooks.js";
import { useLayoutEffect, useState } from "../ui/preact.js";
import { streamReview } from "./stream.js";

/**
 * @typedef {object} Player
 * @property {State} [state] The newest, which stays through a pause or a seek.
 * @property {"seeking" | "playing" | "paused" | "ended" | "failed"} status
 * @property {string} [error]
 * @property {number} [ms] Where it is on the race clock, or where it is seeking to.
 * @property {(ms?: number) => void} play Without a time, it plays from the race's start.
 * @property {(ms: number) => void} step Goes to a time, and stays paused if it was.
 * @property {() => void} pause
 */

/**
 * @param {string} race
 * @param {number | undefined} firstMs
 * @param {number | undefined} endMs The race's clock at its end, or now.
 * @returns {Player}
 */
export function usePlayer(race, firstMs, endMs) {
  /** What is being asked of the daemon, if anything. With `still`, that is one state. */
  const [wanted, setWanted] = useState(/** @type {{from?: number, still?: boolean} | undefined} */ ({ from: firstMs }));
  const [shown, setShown] = useState(/** @type {{state?: State, answers?: object, error?: string}} */ ({}));
  const { state, error } = shown;
  const seeking = !!wanted && shown.answers !== wanted;
  const pause = () => setWanted(undefined);

  useLayoutEffect(() => {
    if (!wanted) return undefined;
    const stop = new AbortController();
    setShown((before) => ({ state: before.state }));
    void streamReview({ race, from: wanted.from }, stop.signal, (next) => setShown({ state: next, answers: wanted })).then((reason) => {
      if (stop.signal.aborted) return;
      setShown((before) => ({ state: before.state, error: reason }));
      pause();
    });
    return () => stop.abort();
  }, [wanted]);

  const atEnd = !!state && !state.live && (state.race.t_ms ?? 0) >= (endMs ?? Infinity);
  useLayoutEffect(() => {
    if (!seeking && (atEnd || wanted?.still)) pause();
  }, [seeking, atEnd]);
  useListener(document, "visibilitychange", () => document.hidden && !seeking && pause());

  const stopped = error ? "failed" : atEnd ? "ended" : "paused";
  return {
    state, error, pause,
    status: seeking ? "seeking" : wanted ? "playing" : stopped,
    ms: seeking ? wanted.from : (state?.race.t_ms ?? firstMs),
    play: (from) => setWanted({ from }),
    step: (from) => setWanted({ from: Math.min(from, endMs ?? Infinity), still: !wanted || wanted.still }),
  };
}
