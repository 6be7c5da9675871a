import assert from "node:assert/strict";
import { test } from "node:test";
import { nameFor, roundFor, tableFor, withSession } from "../../internal/server/web/assets/seasons/document.js";
import { adjustmentFields, merge, readTable, reorderRounds, toFields, toSeason, withAlias, withCarried } from "../../internal/server/web/assets/seasons/fields.js";

const SEASON = {
  title: "Cup",
  points: { race: [10, 6, 4.5], "no points": [0] },
  fastest_lap: { points: 1, within: 10 },
  classified_pct: 90,
  best: 11,
  best_for_teams: 12,
  aliases: { SamO: "Sam" },
  adjustments: [{ team: "Red", class: "Pro", points: -15, round: 2, reason: "Brake ducts" }],
  rounds: [
    { name: "Spa", sessions: [{ race: "a", points: "no points" }, { race: "b", points: "race", multiplier: 0.5, fastest_lap: false }] },
    { name: "Monza", sessions: [] },
  ],
};

test("a season comes through the editor's fields unchanged", () => {
  assert.deepEqual(JSON.parse(JSON.stringify(toSeason(toFields(SEASON)))), SEASON);
});

test("a season's name follows from its title, and is never one that is taken", () => {
  assert.equal(nameFor(" Coupe d’Été / GT3 ", []), "coupe-d-ete-gt3");
  assert.equal(nameFor("選手権", ["season", "season-2"]), "season-3");
});

test("a points table is read as people type it, unless a comma could be a decimal one", () => {
  for (const text of ["10, 6, 4.5", "10,6,4.5", " 10\t6 4.5 ", "10-6-4.5", "10; 6; 4.5;"]) assert.deepEqual(readTable({ name: "race", text }), [10, 6, 4.5]);
  assert.throws(() => readTable({ name: "race", text: "10 6 4,5" }), /decimal comma/);
  assert.throws(() => readTable({ name: "race", text: "10, six" }), /“six”/);
});

test("only a race scores by the race's table", () => {
  const sessions = [{ kind: "qualifying" }, { kind: "practice" }, { name: "Sprint Race" }, { name: "Feature" }];
  assert.deepEqual(sessions.map((race) => tableFor(race, ["race"])), ["no points", "no points", "race", "race"]);
  assert.deepEqual(sessions.map((race) => tableFor(race, ["race", "sprint", "pole"])), ["pole", "no points", "sprint", "race"]);
  assert.equal(tableFor({ kind: "time_attack" }, ["race", "pole"]), "no points");
  assert.equal(tableFor({ kind: "time_attack" }, ["race", "Time attack"]), "Time attack");
});

test("a session joins the latest round at the same track, and otherwise the one after", () => {
  const rounds = [{ sessions: [{ track: "Monza" }] }, { sessions: [{ track: "Spa" }] }, { name: "Finale" }];
  assert.deepEqual(["SPA", "Monza", undefined].map((track) => roundFor(track, rounds)), [1, 2, 2]);
  assert.equal(roundFor("Spa", []), 0);
  assert.deepEqual(withSession(rounds, 2, "new", "Imola")[2], { name: "Finale", sessions: ["new"] });
  assert.deepEqual(withSession(rounds, 3, "new", "Imola")[3], { name: "Imola", sessions: ["new"] });
});

test("an adjustment stays with its round when rounds move or go", () => {
  const roundsAfter = (order) => reorderRounds(toFields(SEASON), order).adjustments.map(({ round }) => round);
  assert.deepEqual([[0, 1], [1, 0], [1], [0]].map(roundsAfter), [[2], [1], [1], [1]]);
});

test("two editors' changes are both kept, and a part that both changed is named", () => {
  const base = toFields(SEASON);
  const { fields, lost } = merge(base, { ...base, title: "Mine", best: "3" }, { ...base, title: "Theirs", rounds: [] });
  assert.deepEqual([fields.title, fields.best, fields.rounds, lost], ["Mine", "3", [], ["the title"]]);
});

test("pasting points again replaces only those of the same kind and class", () => {
  const kept = [{ team: "Red", points: 1 }, { driver: "Cy", class: "Am", points: 2 }, { driver: "Ada", points: -5, reason: "Late entry" }, { driver: "Ada", points: 3, round: 1 }];
  const [before, pasted] = [[{ driver: "Ada", class: "Pro", points: 10 }, ...kept], [{ driver: "Ben", class: "Pro", points: 12 }]].map((rows) => rows.map(adjustmentFields));
  assert.deepEqual(withCarried(before, pasted), [...pasted, ...kept.map(adjustmentFields)]);
});

test("a name that becomes an alias takes its own aliases along", () => {
  assert.deepEqual(withAlias([{ from: "SamO", to: "Sam" }], "Sam", "Sam Okafor"), [{ from: "SamO", to: "Sam Okafor" }, { from: "Sam", to: "Sam Okafor" }]);
});
