// The shape of a circuit, learnt from where the cars are at each part of the lap.

/** @import { Row } from "../../racefeed.js" */

/** @typedef {[x: number, y: number]} Point */

/** The lap is cut into this many parts, each with the mean of the places seen there. */
const BINS = 400;
/** A longer step between two ticks is a tow or a seek, not driving. */
const LONGEST_STEP_M = 250;
/** A car that is only timed at gates gathers at most this many points between two. */
const LONGEST_TRAIL = 5000;
/** A bin never grows too sure to be corrected. */
const HEAVIEST = 80;
/** A car this far from where the lap says it is suggests another circuit; so many bins of that prove it. */
const ASTRAY_M = 120;
const ASTRAY_BINS = 100;

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(a: Point, b: Point, share: number) => Point} */
const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];

const wrap = (/** @type {number} */ bin) => ((bin % BINS) + BINS) % BINS;

/** @param {(Point | undefined)[]} lap */
const smooth = (lap) => lap.map((point, bin) => {
  const [back, on] = [lap[wrap(bin - 1)], lap[wrap(bin + 1)]];
  // The two ends of a course from A to B are not neighbours.
  return point && back && on && distance(back, on) < LONGEST_STEP_M ? between(point, between(back, on, 0.5), 0.6) : point;
});

export class Circuit {
  /** @type {(Point | undefined)[]} */
  #points = Array(BINS).fill(undefined);
  #weights = new Float64Array(BINS);
  #astray = 0;
  /**
   * Each car's path since its dist last changed. It is whole if that change was seen.
   * @type {Map<string, {dist: number, path: Point[], whole: boolean}>}
   */
  #trails = new Map();

  /** @param {unknown} [saved] The outline of an earlier visit. */
  constructor(saved) {
    const isPoint = (/** @type {unknown} */ p) => Array.isArray(p) && p.length === 2 && p.every(Number.isFinite);
    if (Array.isArray(saved) && saved.length === BINS && saved.every(isPoint)) {
      this.#points = saved;
      this.#weights.fill(1);
    }
  }

  get complete() {
    return this.#points.every(Boolean);
  }

  /** Forgets where the cars were, as after a seek. */
  interrupt() {
    this.#trails.clear();
  }

  /** @param {Row[]} rows */
  learn(rows) {
    const before = this.#trails;
    this.#trails = new Map();
    for (const { id, x, y, dist, pit, stale, status } of rows) {
      if (x === undefined || y === undefined || dist === undefined || pit || stale || status !== "running") continue;
      /** @type {Point} */
      const here = [x, y];
      const trail = before.get(id);
      const step = trail ? distance(trail.path[trail.path.length - 1], here) : Infinity;
      if (!trail || step > LONGEST_STEP_M || trail.path.length > LONGEST_TRAIL) {
        this.#trails.set(id, { dist, path: [here], whole: false });
        continue;
      }
      if (step > 0) trail.path.push(here);
      const laps = dist - trail.dist;
      // A leap in dist is believed only with a path to show for it.
      const plausible = laps > 0 && laps <= Math.min(1.01, 0.05 * (trail.path.length - 1));
      if (trail.whole && plausible) this.#lay(trail.path, trail.dist, dist);
      this.#trails.set(id, laps ? { dist, path: [here], whole: true } : trail);
    }
  }

  /**
   * Spreads a path evenly over the part of the lap that it covered.
   * @param {Point[]} path
   * @param {number} from
   * @param {number} to
   */
  #lay(path, from, to) {
    const steps = path.slice(1).map((point, i) => distance(path[i], point));
    const length = steps.reduce((sum, step) => sum + step);
    let [i, passed] = [0, 0];
    for (let bin = Math.ceil(from * BINS); bin <= to * BINS; bin++) {
      const along = (length * (bin / BINS - from)) / (to - from);
      while (i < steps.length - 1 && passed + steps[i] < along) passed += steps[i++];
      // A long step cuts corners, so it counts for less.
      this.#note(wrap(bin), between(path[i], path[i + 1], (along - passed) / steps[i]), Math.min(1, (20 / steps[i]) ** 2));
    }
  }

  /**
   * @param {number} bin
   * @param {Point} point
   * @param {number} weight
   */
  #note(bin, point, weight) {
    const known = this.#points[bin];
    if (known && distance(known, point) > ASTRAY_M) {
      if (++this.#astray < ASTRAY_BINS) return;
      this.#points.fill(undefined);
      this.#weights.fill(0);
      this.#astray = 0;
      return;
    }
    if (known) this.#astray = Math.max(0, this.#astray - 0.25);
    this.#weights[bin] = Math.min(HEAVIEST, this.#weights[bin] + weight);
    this.#points[bin] = between(known ?? point, point, weight / this.#weights[bin]);
  }

  /** The lap from the line, smoothed, with a hole wherever no car has been yet. */
  outline() {
    return smooth(smooth(this.#points));
  }

  /** @param {number} dist In laps. */
  at(dist) {
    return this.#points[wrap(Math.round(dist * BINS))];
  }
}
