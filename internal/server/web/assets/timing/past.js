// A race from the archive, in the shape of a state, so that the screen draws it as it does any other.

/** @import { Result, Results, Row, Sector, State } from "../../racefeed.js" */
/** @import { Lap } from "./archive.js" */

import { getDelayed } from "../lib/daemon.js";
import { poller } from "../lib/poller.js";
import { raceReader } from "./archive.js";
import { RaceRecord } from "./record.js";

/** A ruling can change the result at any time. */
const PAUSE_MS = 3000;

/**
 * How far one racer was behind another, from their gaps to the same leader.
 * @param {Result} result
 * @param {Result | undefined} ahead
 * @param {"gap_ms" | "class_gap_ms"} gap
 */
function interval(result, ahead, gap) {
  const leads = (gap === "gap_ms" ? ahead?.pos : ahead?.class_pos) === 1;
  const ms = (result[gap] ?? NaN) - (leads ? 0 : (ahead?.[gap] ?? NaN));
  return ms >= 0 ? ms : undefined;
}

/**
 * The best time in each sector, of the laps that count.
 * @param {Lap[]} laps
 */
function bestSplits(laps) {
  /** @type {Map<number, number>} */
  const bests = new Map();
  for (const { sector, ms } of laps.flatMap((lap) => (lap.invalid ? [] : lap.splits))) bests.set(sector, Math.min(ms, bests.get(sector) ?? ms));
  return bests;
}

/**
 * The sectors of a racer's last lap.
 * @param {Lap[]} laps
 * @param {number} count
 * @param {Map<number, number>} fieldBests
 * @returns {Sector[]}
 */
function lastSectors(laps, count, fieldBests) {
  const ownBests = bestSplits(laps);
  return Array.from({ length: count }, (_, k) => {
    const ms = laps.at(-1)?.splits.find((split) => split.sector === k + 1)?.ms;
    return ms ? { ms, mark: ms === fieldBests.get(k + 1) ? "overall" : ms === ownBests.get(k + 1) ? "personal" : "slower" } : {};
  });
}

/**
 * @param {Result[]} results
 * @param {Map<string, Lap[]>} laps
 * @param {number} sectors
 * @returns {Row[]}
 */
function standingsOf(results, laps, sectors) {
  const fieldBests = bestSplits([...laps.values()].flat());
  // An imported table may not say how many laps anyone drove.
  const lapsKnown = results.some((result) => result.laps_completed);
  return results.map((result, i) => {
    const own = laps.get(result.id) ?? [];
    const lastNote = result.rulings?.filter((ruling) => ruling.kind === "note").at(-1);
    return {
      ...result,
      lap: lapsKnown ? result.laps_completed : undefined,
      int_ms: interval(result, results[i - 1], "gap_ms"),
      class_int_ms: interval(result, results.slice(0, i).filter((other) => other.class === result.class).at(-1), "class_gap_ms"),
      last_lap_ms: own.at(-1)?.ms,
      timing: { sectors: lastSectors(own, sectors, fieldBests) },
      investigation: !!lastNote && !lastNote.closes,
    };
  });
}

export class PastRace {
  /** @type {State | undefined} */
  state;
  record = new RaceRecord();
  /** Why there is no state, if the daemon has said. */
  error = "";
  #reader;
  #poller;

  /**
   * @param {{feed?: string, run?: string, race?: string}} query
   * @param {() => void} onChange
   */
  constructor(query, onChange) {
    this.query = query;
    this.#reader = raceReader(query);
    this.#poller = poller(() => this.#read(onChange), PAUSE_MS);
    this.#poller.refresh();
  }

  close() {
    this.#poller.stop();
  }

  /** @param {() => void} onChange */
  async #read(onChange) {
    /** @type {{data?: Results, error?: string}} */
    const { data, error = "" } = await getDelayed("v1/results", this.query);
    const [laps, events] = data ? await Promise.all([this.#reader.laps(), this.#reader.events()]) : [];
    this.error = error;
    if (!data || !laps || !events) return onChange();
    const standings = standingsOf(data.results, laps, data.race.sectors ?? 0);
    this.state = { type: "state", v: 1, feed: this.query.feed ?? "", epoch: "", seq: 0, live: false, race: data.race, standings, events: [] };
    this.record.laps = laps;
    this.record.events = new Map(events.filter((event) => event.type !== "lap").map((event) => [event.n, event]));
    this.record.changed = true;
    onChange();
  }
}
