// Where each graphic goes in the picture, and how large, so that none covers another.

export const [WIDTH, HEIGHT] = [1920, 1080];
/** The part of the picture that graphics may use. With their own margins, they keep 3.5% from each edge, which a screen or a player's controls may hide. */
const SAFE = { left: 52, top: 24, right: WIDTH - 52, bottom: HEIGHT - 24 };

/** If a graphic would have to shrink below this, the others shrink too, to make room. */
const SMALLEST = 0.4;
/** The sizes that everything is tried at, in turn. */
const SCALES = [1, 0.85, 0.7, 0.55, 0.4, 0.25];
/** Moving a graphic this many pixels from its place is as bad as halving its size. */
const HALVING_PX = 480;

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */
/** @typedef {{place: string, width: number, height: number}} Box At the size that it would like. */
/** @typedef {{x: number, y: number, fit: number}} Spot Where a box's anchor goes, and by how much the box shrinks. */

/**
 * The point of the picture that a place stands for, such as [1, 0] for "top-right". The same point of a graphic goes there.
 * @param {string} place
 * @returns {[across: number, down: number]} Each from 0 to 1.
 */
export function anchor(place) {
  const share = (/** @type {string} */ start, /** @type {string} */ end) => (place.includes(start) ? 0 : place.includes(end) ? 1 : 0.5);
  return [share("left", "right"), share("top", "bottom")];
}

/**
 * Finds a spot for each box. Boxes that share a place stack, and an earlier one has first choice of the room.
 * @param {Box[]} boxes
 * @returns {Spot[]}
 */
export function arrange(boxes) {
  const tries = SCALES.map((most) => pack(boxes, most));
  const least = (/** @type {Spot[]} */ spots) => Math.min(...spots.map((spot) => spot.fit));
  return tries.find((spots) => least(spots) >= SMALLEST) ?? tries.reduce((best, spots) => (least(spots) > least(best) ? spots : best));
}

/** @type {(boxes: Box[], most: number) => Spot[]} */
function pack(boxes, most) {
  /** @type {Area[]} The largest rectangles that are still empty. They overlap each other. */
  let free = [SAFE];
  /** @type {Spot[]} */
  const spots = [];
  for (const place of new Set(boxes.map((box) => box.place))) {
    const stack = boxes.filter((box) => box.place === place);
    const [across, down] = anchor(place);
    // The first of a stack is the nearest to the edge, so that it stays put as the others come and go.
    if (down === 1) stack.reverse();
    const [width, height] = [Math.max(...stack.map((box) => box.width)), stack.reduce((sum, box) => sum + box.height, 0)];
    const { x, y, fit } = bestSpot({ place, width, height }, free, most);
    const [left, top] = [x - across * fit * width, y - down * fit * height];
    let bottom = top;
    for (const box of stack) {
      spots[boxes.indexOf(box)] = { x, y: bottom + down * fit * box.height, fit };
      bottom += fit * box.height;
    }
    free = free.flatMap((area) => around(area, { left, top, right: left + fit * width, bottom }));
  }
  return spots;
}

/** @type {(box: Box, free: Area[], most: number) => Spot} */
function bestSpot({ place, width, height }, free, most) {
  const [across, down] = anchor(place);
  const [wantedX, wantedY] = [SAFE.left + across * (SAFE.right - SAFE.left), SAFE.top + down * (SAFE.bottom - SAFE.top)];
  const spots = free.map(({ left, top, right, bottom }) => {
    const fit = Math.min(most, (right - left) / width, (bottom - top) / height);
    const x = Math.min(Math.max(wantedX, left + across * fit * width), right - (1 - across) * fit * width);
    const y = Math.min(Math.max(wantedY, top + down * fit * height), bottom - (1 - down) * fit * height);
    return { x, y, fit };
  });
  const cost = (/** @type {Spot} */ { x, y, fit }) => Math.hypot(x - wantedX, y - wantedY) / HALVING_PX - Math.log2(fit);
  return spots.reduce((best, spot) => (cost(spot) < cost(best) ? spot : best), { x: wantedX, y: wantedY, fit: 0 });
}

/**
 * What is left of an area on each side of a part that is taken.
 * @type {(area: Area, taken: Area) => Area[]}
 */
function around(area, taken) {
  if (taken.left >= area.right || taken.right <= area.left || taken.top >= area.bottom || taken.bottom <= area.top) return [area];
  return [{ ...area, right: taken.left }, { ...area, left: taken.right }, { ...area, bottom: taken.top }, { ...area, top: taken.bottom }]
    .filter(({ left, top, right, bottom }) => right - left >= 1 && bottom - top >= 1);
}
