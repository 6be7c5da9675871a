import assert from "node:assert/strict";
import { test } from "node:test";
import { parseClock } from "../../internal/server/web/assets/review/clock.js";

test("a typed time is seconds, minutes and seconds, or hours too", () => {
  const typed = ["754", " 12:34 ", "1:02:03", "1:28.617", "1:28,5", "90:00"];
  assert.deepEqual(typed.map(parseClock), [754_000, 754_000, 3_723_000, 88_617, 88_500, 5_400_000]);
});

test("anything else is no time", () => {
  for (const text of ["", "lap 3", "1:75", "1:2:3:4", "-5", ":30"]) assert.equal(parseClock(text), undefined, text);
});
