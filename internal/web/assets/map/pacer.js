// Where to draw cars that are timed only at gates, and would otherwise sit in a heap on each.

/** @import { Row, State } from "../../racefeed.js" */

/** A car waits this far through its sector until it is seen at the gate. */
const FURTHEST = 0.97;

const fraction = (/** @type {number} */ dist) => Math.round((dist - Math.floor(dist)) * 1000) / 1000;

export class Pacer {
  /** Whether the field is timed only at gates, as far as can be told. */
  gated = false;
  #continuous = false;
  /** @type {Map<string, Row>} */
  #last = new Map();
  /** @type {Map<number | undefined, number>} The lap fraction at which each sector starts. */
  #starts = new Map();
  #sectors = 1;

  /** @param {State} state */
  observe({ race, standings }) {
    const racing = standings.filter((row) => row.status === "running" && row.dist !== undefined);
    this.#continuous ||= racing.some((row) => {
      const last = this.#last.get(row.id);
      return last && last.dist !== row.dist && last.lap === row.lap && last.timing?.sector === row.timing?.sector;
    });
    this.#last = new Map(racing.map((row) => [row.id, row]));
    this.#sectors = race.sectors ?? 1;
    this.gated = !this.#continuous && new Set(racing.map((row) => fraction(row.dist ?? 0))).size <= this.#sectors;
    for (const row of racing) this.#starts.set(row.timing?.sector, fraction(row.dist ?? 0));
  }

  /**
   * A racer's distance in laps. Between gates it is an estimate, at the pace of the racer's best for the sector.
   * @param {Row} row
   */
  dist({ dist, timing, status }) {
    const { sector = 0, sector_ms = 0, sectors = [] } = timing ?? {};
    const usualMs = sectors[sector - 1]?.best_ms;
    if (!this.gated || dist === undefined || !usualMs || status !== "running") return dist;
    const end = sector === this.#sectors ? 1 : (this.#starts.get(sector + 1) ?? sector / this.#sectors);
    return dist + Math.max(0, end - fraction(dist)) * Math.min(FURTHEST, sector_ms / usualMs);
  }
}
