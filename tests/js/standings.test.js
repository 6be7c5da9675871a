import assert from "node:assert/strict";
import { test } from "node:test";
import { follower } from "../../internal/server/web/assets/lib/poller.js";
import { championships, gainText, stage } from "../../internal/server/web/assets/standings/table.js";

const round = (...states) => ({ sessions: states.map((state) => ({ state })) });

test("a round that has had only its qualifying is not over, unless that scores as its race", () => {
  const stageWith = (...sessions) => stage({ after: 1, rounds: [{ sessions: sessions.map(([kind, points]) => ({ kind, points, state: "counted" })) }] });
  assert.equal(stageWith(["practice", "no points"], ["qualifying", "pole"]), "During round 1");
  assert.equal(stageWith(["qualifying", "pole"], ["race", "race"]), "After round 1");
  assert.equal(stageWith(["qualifying", "race"]), "After round 1");
});

test("a round is over only when none of its sessions is still to come", () => {
  assert.equal(stage({ after: 0, rounds: [round("waiting")] }), "Before round 1");
  assert.equal(stage({ after: 1, rounds: [round("counted", "waiting")] }), "During round 1");
  assert.equal(stage({ after: 1, live: true, rounds: [round("running")] }), "During round 1");
  assert.equal(stage({ after: 1, rounds: [round("counted", "void"), round("running")] }), "After round 1");
});

test("each class has its own championship", () => {
  const table = { classes: ["Pro", "Am"], standings: [{ name: "Ada", class: "Pro" }, { name: "Ben", class: "Am" }, { name: "Cy", class: "Am" }] };
  const names = (only) => championships(table, only).map(({ className, field }) => [className, ...field.map(({ name }) => name)].join(" "));
  assert.deepEqual([names(), names("am"), names("GT")], [["Pro Ada", "Am Ben Cy"], ["Am Ben Cy"], []]);
});

test("points gained have a sign and at most two decimals", () => {
  assert.deepEqual([25, 12.5, 10 / 3, 0, -2].map((points_change) => gainText({ points_change })), ["+25", "+12.5", "+3.33", "", "-2"]);
});

test("a follower keeps its answer through a new query, but not for another subject", async () => {
  const loaded = () => new Promise((done) => setImmediate(done));
  const following = follower(async (query) => `about ${query}`, Infinity);
  following.read("Spa", "running");
  await loaded();
  assert.equal(following.read("Spa", "finished"), "about running");
  await loaded();
  assert.equal(following.read("Spa", "finished"), "about finished");
  assert.equal(following.read("Monza", "finished"), undefined);
});
