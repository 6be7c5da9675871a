// Loading something again and again, without ever going back to an older answer.

/**
 * Gets a value, given the one before. It gives undefined to keep that one, as when the daemon did not answer.
 * @template T
 * @typedef {(before: T | undefined) => Promise<T | undefined>} Load
 */

/**
 * It begins at the first `refresh`, and from then on loads again a while after each load has ended.
 * @template T
 * @param {Load<T>} load
 * @param {number | ((value: T | undefined) => number)} pauseMs With Infinity, it waits for the next `refresh`.
 * @param {() => void} [onChange]
 */
export function poller(load, pauseMs, onChange) {
  /** @type {T | undefined} */
  let value;
  let [newest, timer, stopped] = [0, 0, false];

  /**
   * Loads now. The answer to any load that is still under way will be ignored.
   * @param {Load<T>} [once] Takes the place of `load` this time, such as a command whose answer is the new value.
   */
  async function refresh(once = load) {
    if (stopped) return;
    const turn = ++newest;
    const current = () => turn === newest && !stopped;
    clearTimeout(timer);
    try {
      const loaded = await once(value);
      if (!current() || loaded === undefined) return;
      value = loaded;
      onChange?.();
    } finally {
      const ms = typeof pauseMs === "number" ? pauseMs : pauseMs(value);
      if (current() && ms < Infinity) timer = setTimeout(() => refresh(), ms);
    }
  }

  function stop() {
    stopped = true;
    clearTimeout(timer);
  }

  return { latest: () => value, refresh, stop };
}

/**
 * A poller for a question that changes, such as one about the present race. An answer is never given for another subject.
 * @template Q, T
 * @param {(query: Q, before: T | undefined) => Promise<T | undefined>} load
 * @param {number | ((value: T | undefined) => number)} pauseMs
 */
export function follower(load, pauseMs) {
  /** @type {ReturnType<typeof poller<T>> | undefined} */
  let polling;
  /** @type {Q} */
  let asked;
  let lastSubject = "";
  return {
    /**
     * The latest answer about a subject. Without a subject, it stops asking.
     * @param {string | undefined} subject
     * @param {Q} query
     */
    read(subject = "", query) {
      const changed = subject !== lastSubject || JSON.stringify(query) !== JSON.stringify(asked);
      if (subject !== lastSubject) {
        polling?.stop();
        polling = subject ? poller((before) => load(asked, before), pauseMs) : undefined;
      }
      [asked, lastSubject] = [query, subject];
      if (changed) polling?.refresh();
      return polling?.latest();
    },
    stop: () => polling?.stop(),
  };
}
