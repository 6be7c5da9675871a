import assert from "node:assert/strict";
import { test } from "node:test";
import { hasChanges, merge, withCell, withPasted, withTeamLogo } from "../../internal/server/web/assets/drivers/draft.js";

const file = (...rows) => rows.map((cells, i) => ({ line: i + 2, cells }));
const cellsOf = (rows) => rows.map(({ cells }) => cells);
const [ada, bo, cy] = [{ number: "7", name: "Ada" }, { number: "8", name: "Bo" }, { number: "9", name: "Cy" }];

test("unsaved edits follow their rows through a file that was sorted and edited", () => {
  const base = file(ada, bo, cy);
  const edited = [...withCell(base, 0, "team", "Red").slice(0, 2), { cells: { name: "Di" } }];
  const { rows, notes } = merge(base, edited, file(cy, bo, { ...ada, name: "Ada L" }));
  assert.deepEqual(rows.map(({ line, cells }) => [line, cells]), [[3, bo], [4, { number: "7", name: "Ada L", team: "Red" }], [undefined, { name: "Di" }]]);
  assert.deepEqual(notes, []);
});

test("a cell that both changed keeps the file's text, and what was typed beside it", () => {
  const base = file(ada);
  const [row] = merge(base, withCell(base, 0, "team", "Mine"), file({ ...ada, team: "Excel" })).rows;
  assert.deepEqual([row.cells.team, row.typed.team], ["Excel", "Mine"]);
});

test("a row that one deleted and the other changed is kept", () => {
  const base = file(ada, bo);
  const { rows, notes } = merge(base, withCell(base, 1, "team", "Mine").slice(1), file({ ...ada, team: "Excel" }));
  assert.deepEqual(cellsOf(rows), [{ ...ada, team: "Excel" }, { ...bo, team: "Mine" }]);
  assert.equal(notes.length, 2);
});

test("with no edits, the table becomes the file", () => {
  const base = file(ada, ada, { team: "nobody's" }, {});
  const newer = file(bo, ada, {}, { team: "nobody's" }, ada);
  assert.equal(hasChanges(merge(base, base, newer).rows, newer), false);
});

test("pasted rows fill in the drivers who are there, and add the others", () => {
  const rows = file({ ...ada, team: "Red" }, { ...bo, game_name: "bo1" });
  const after = withPasted(rows, [{ name: "ada", team: "", class: "Pro" }, { number: "8", game_name: "other" }, cy, { name: "" }]);
  assert.deepEqual(cellsOf(after.rows), [{ number: "7", name: "ada", team: "Red", class: "Pro" }, rows[1].cells, { number: "8", game_name: "other" }, cy]);
  assert.deepEqual([after.added, after.updated], [2, 1]);
});

test("a pasted driver does not take over the row of another with the same number", () => {
  assert.deepEqual(cellsOf(withPasted(file(ada), [{ number: "7", name: "Zed" }]).rows), [ada, { number: "7", name: "Zed" }]);
});

test("a team's logo goes to the team-mates who have no other", () => {
  const rows = file({ team: "Red" }, { team: "red" }, { team: "Red", logo: "own.png" }, { team: "Blue" }, {});
  assert.deepEqual(withTeamLogo(rows, 0, "red.png").map(({ cells }) => cells.logo), ["red.png", "red.png", "own.png", undefined, undefined]);
});
