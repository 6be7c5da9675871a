// A season as the editor's fields hold it. Numbers are text there, so that a half-typed one is kept as it is.

/** @import { Adjustment, Season } from "./document.js" */

import { NO_POINTS, tablesOf } from "./document.js";

/** @typedef {ReturnType<typeof toFields>} Fields */
/** @typedef {Fields["rounds"][number]["sessions"][number]} SessionFields */

/** Something typed that means nothing. Its message is for the operator. */
export class Mistake extends Error {}

/** @type {Record<keyof Fields, string>} */
const PARTS = {
  title: "the title",
  tables: "the points tables",
  bonus: "the fastest lap",
  within: "the fastest lap",
  classified: "who is classified",
  best: "the rounds that count",
  bestForTeams: "the rounds that count",
  rounds: "the rounds",
  adjustments: "the adjustments",
  aliases: "the aliases",
};

/** @param {number} [number] */
const textOf = (number) => `${number ?? ""}`;

/** @param {number[]} points */
export const tableText = (points) => points.join(", ");

/** @param {Adjustment} adjustment */
export const adjustmentFields = ({ driver, team, class: group = "", points, round = 0, reason = "" }) =>
  ({ of: team ? "team" : "driver", name: team || driver || "", group, points: textOf(points), round, reason });

/** @param {Season} season */
export const toFields = (season) => ({
  title: season.title ?? "",
  tables: Object.entries(tablesOf(season)).filter(([name]) => name !== NO_POINTS).map(([name, points]) => ({ name, text: tableText(points) })),
  bonus: textOf(season.fastest_lap?.points),
  within: textOf(season.fastest_lap?.within),
  classified: textOf(season.classified_pct),
  best: textOf(season.best),
  bestForTeams: textOf(season.best_for_teams),
  rounds: season.rounds.map(({ name = "", sessions = [] }) => ({
    name,
    sessions: sessions.map(({ race, points = "race", multiplier, fastest_lap = true }) => ({ race, points, multiplier: textOf(multiplier), bonus: fastest_lap })),
  })),
  adjustments: (season.adjustments ?? []).map(adjustmentFields),
  aliases: Object.entries(season.aliases ?? {}).map(([from, to]) => ({ from, to })),
});

/**
 * @param {string} text
 * @param {string} what
 * @returns {number | undefined} Nothing for an empty field.
 */
function readNumber(text, what) {
  const plain = text.trim().replace("−", "-");
  if (!plain) return undefined;
  // 1,250 could have a decimal comma or a separator of thousands.
  if (!/^[+-]?(\d+|\d*\.\d+|\d+,\d\d?)$/.test(plain)) throw new Mistake(`${what} is “${text}”; type a number`);
  return Number(plain.replace(",", "."));
}

/**
 * Reads a points table, such as "25, 18, 15", "25 18 15" or "25-18-15".
 * @param {{name: string, text: string}} table
 */
export function readTable({ name, text }) {
  const what = `the table “${name}”`;
  const list = text.trim().replace(/(\d)[-–](?=\d)/g, "$1 ");
  if (/\d,\d/.test(list) && /[\s;]/.test(list)) throw new Mistake(`${what} may have a decimal comma; write a fraction as 12.5, and put a space after each comma`);
  const points = list.split(/[\s,;]+/).flatMap((part) => readNumber(part, `a place in ${what}`) ?? []);
  if (!points.length) throw new Mistake(`${what} is empty; type the points of each place, such as 10, 6, 4`);
  return points;
}

/**
 * An object of named values, none of which may be lost to another of the same name.
 * @template T
 * @param {[string, T][]} entries
 * @param {string} what
 */
function byName(entries, what) {
  const twice = entries.find(([name], i) => entries.findIndex(([other]) => other === name) < i);
  if (twice) throw new Mistake(`${what} “${twice[0]}” is there twice; remove one`);
  return Object.fromEntries(entries);
}

/** @type {(fields: Fields["adjustments"][number], index: number) => Adjustment} */
function toAdjustment({ of, name, group, points, round, reason }, index) {
  const amount = readNumber(points, `the points of adjustment ${index + 1}`);
  if (amount === undefined || !name.trim()) throw new Mistake(`adjustment ${index + 1} needs a ${of} and points; fill them in, or remove it`);
  return { [of]: name.trim(), class: group || undefined, points: amount, round, reason: reason.trim() || undefined };
}

/**
 * Rows that were added and left empty are left out.
 * @param {Fields} fields
 * @returns {Season}
 * @throws {Mistake}
 */
export function toSeason({ title, tables, bonus, within, classified, best, bestForTeams, rounds, adjustments, aliases }) {
  const points = byName(tables.map((table) => [table.name, readTable(table)]), "the table");
  if (rounds.some(({ sessions }) => sessions.some((session) => session.points === NO_POINTS))) points[NO_POINTS] = [0];
  const bonusPoints = readNumber(bonus, "the bonus for the fastest lap");
  return {
    title: title.trim() || undefined,
    points,
    fastest_lap: bonusPoints ? { points: bonusPoints, within: readNumber(within, "the last place that can score the fastest lap") } : undefined,
    classified_pct: readNumber(classified, "the share of the laps that a retired driver needs"),
    best: readNumber(best, "the number of rounds that count"),
    best_for_teams: readNumber(bestForTeams, "the number of rounds that count for teams"),
    aliases: byName(aliases.filter(({ from, to }) => from || to).map(({ from, to }) => [from.trim(), to.trim()]), "the alias"),
    adjustments: adjustments.flatMap((row, i) => (row.name || row.points || row.reason ? [toAdjustment(row, i)] : [])),
    rounds: rounds.map(({ name, sessions }, i) => ({
      name: name.trim() || undefined,
      sessions: sessions.map((session) => ({
        race: session.race,
        points: session.points,
        multiplier: readNumber(session.multiplier, `a multiplier in round ${i + 1}`),
        fastest_lap: session.bonus ? undefined : false,
      })),
    })),
  };
}

/** @type {(before: Fields, after: Fields) => (keyof Fields)[]} */
export const changedParts = (before, after) =>
  /** @type {(keyof Fields)[]} */ (Object.keys(PARTS)).filter((part) => JSON.stringify(before[part]) !== JSON.stringify(after[part]));

/**
 * Lays the parts that one editor changed over what another has saved since.
 * @param {Fields} base What both began with.
 * @param {Fields} mine
 * @param {Fields} theirs
 * @returns {{fields: Fields, lost: string[]}} `lost` names the parts that both changed, of which mine are kept.
 */
export function merge(base, mine, theirs) {
  const own = changedParts(base, mine);
  const lost = changedParts(base, theirs).filter((part) => own.includes(part) && changedParts(mine, theirs).includes(part));
  return { fields: { ...theirs, ...Object.fromEntries(own.map((part) => [part, mine[part]])) }, lost: [...new Set(lost.map((part) => PARTS[part]))] };
}

/**
 * Puts the rounds in a new order, or leaves some out. Each adjustment stays with its round, or else goes to the one before.
 * @param {Fields} fields
 * @param {number[]} order The rounds' present indexes.
 */
export function reorderRounds({ rounds, adjustments }, order) {
  /** @type {(round: number) => number} */
  const renumber = (round) => (round ? order.indexOf(round - 1) + 1 || renumber(round - 1) : 0);
  // Round 0 is for points carried in, which the next paste replaces.
  const moved = (/** @type {number} */ round) => (round && order.length ? Math.max(1, renumber(round)) : 0);
  return { rounds: order.map((i) => rounds[i]), adjustments: adjustments.map((row) => ({ ...row, round: moved(row.round) })) };
}

/**
 * Replaces the points that were carried in for the drivers, the teams or the classes that a pasted table has.
 * An adjustment with a reason was made by hand, and stays.
 * @param {Fields["adjustments"]} adjustments
 * @param {Fields["adjustments"]} pasted
 */
export function withCarried(adjustments, pasted) {
  const replaced = (/** @type {Fields["adjustments"][number]} */ old) =>
    isCarried(old) && pasted.some(({ of, group }) => of === old.of && (!group || !old.group || group.toLowerCase() === old.group.toLowerCase()));
  return [...pasted, ...adjustments.filter((old) => !replaced(old))];
}

/** @param {Fields["adjustments"][number]} adjustment */
export const isCarried = ({ round, reason }) => round === 0 && !reason;

/**
 * Makes one name an alias of another, and takes its own aliases along.
 * @param {Fields["aliases"]} aliases
 * @param {string} from
 * @param {string} to
 */
export const withAlias = (aliases, from, to) =>
  [...aliases.map((alias) => (alias.to.toLowerCase() === from.toLowerCase() ? { ...alias, to } : alias)), { from, to }];
