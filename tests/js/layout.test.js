import assert from "node:assert/strict";
import { test } from "node:test";
import { anchor, arrange } from "../../internal/server/web/assets/program/layout.js";

const PLACES = ["top-left", "top", "top-right", "left", "centre", "right", "bottom-left", "bottom", "bottom-right"];

test("a graphic on its own goes to its place at full size, inside the safe margin", () => {
  const spots = ["top-left", "centre", "bottom-right"].map((place) => arrange([{ place, width: 400, height: 200 }])[0]);
  assert.deepEqual(spots, [{ x: 52, y: 24, fit: 1 }, { x: 960, y: 540, fit: 1 }, { x: 1868, y: 1056, fit: 1 }]);
});

test("graphics in one place stack, with the first at the edge", () => {
  const spots = arrange([{ place: "bottom", width: 400, height: 200 }, { place: "bottom", width: 400, height: 100 }]);
  assert.deepEqual(spots.map(({ y }) => y), [1056, 856]);
});

test("a graphic twice as tall as the safe area is halved", () => {
  assert.equal(arrange([{ place: "left", width: 400, height: 2064 }])[0].fit, 0.5);
});

test("the layout never overlaps or loses a box", () => {
  let seed = 1;
  const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
  for (let trial = 0; trial < 500; trial++) {
    const boxes = Array.from({ length: 1 + random(8) }, () => ({ place: PLACES[random(9)], width: 200 + random(2000), height: 100 + random(1200) }));
    const rects = arrange(boxes).map(({ x, y, fit }, i) => {
      const [[across, down], w, h] = [anchor(boxes[i].place), fit * boxes[i].width, fit * boxes[i].height];
      return { l: x - across * w, t: y - down * h, r: x + (1 - across) * w, b: y + (1 - down) * h, fit };
    });
    rects.forEach((a, i) => {
      const overlaps = (b) => Math.min(a.r, b.r) - Math.max(a.l, b.l) > 0.1 && Math.min(a.b, b.b) - Math.max(a.t, b.t) > 0.1;
      assert.ok(a.fit > 0.05 && a.l > 51.9 && a.t > 23.9 && a.r < 1868.1 && a.b < 1056.1, `lost: ${JSON.stringify(boxes)}`);
      assert.ok(!rects.slice(i + 1).some(overlaps), `overlap: ${JSON.stringify(boxes)}`);
    });
  }
});
