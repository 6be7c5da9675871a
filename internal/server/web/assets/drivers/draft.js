// The roster's rows while they are being edited, and how they take in what changes in the file meanwhile.

/** @typedef {Record<string, string | undefined>} Cells By column. */

/**
 * @typedef {object} Row
 * @property {number} [line] Where the file has it. A new row has none.
 * @property {Cells} cells
 * @property {Cells} [typed] What was typed into cells that were then changed in the file too, and so were given the file's text.
 */

/** The columns of the table, from left to right, with their titles. */
export const COLUMNS = {
  name: "Name", game_name: "In-game name", number: "Number", team: "Team", class: "Class", color: "Colour", country: "Country",
  logo: "Logo", photo: "Photo", other_tags: "Other tags", code: "Code", surname: "Surname", id: "Id",
};

const NAMES = Object.keys(COLUMNS);
/** The columns that say who a row is for, the surest first. */
const KEYS = ["id", "game_name", "name", "number"];

/** @param {string} [text] */
const fold = (text = "") => text.trim().replace(/\s+/g, " ").toLowerCase();

/** @type {(a: Cells, b: Cells) => string[]} */
const differences = (a, b) => NAMES.filter((name) => (a[name] ?? "") !== (b[name] ?? ""));

/** @type {(cells: Cells) => string} */
export const titleOf = (cells) => cells.name || cells.game_name || cells.surname || (cells.number && `number ${cells.number}`) || cells.id || "";

/** @type {(row: Row) => boolean} */
const isUnused = (row) => !row.line && !differences(row.cells, {}).length;

/** @type {(rows: Row[], saved: Row[]) => boolean} */
export function hasChanges(rows, saved) {
  const used = rows.filter((row) => !isUnused(row));
  return used.length !== saved.length || used.some((row, i) => row.line !== saved[i].line || differences(row.cells, saved[i].cells).length > 0);
}

/**
 * Finds, for each row, the one of the others that is for the same driver.
 * @param {Row[]} rows
 * @param {Row[]} others
 * @param {(a: Cells, b: Cells) => boolean} [mayPair]
 */
function pair(rows, others, mayPair = () => true) {
  /** @type {Map<Row, Row>} */
  const pairs = new Map();
  const free = new Set(others);
  for (const columns of [NAMES, ...KEYS.map((key) => [key])]) {
    const keyOf = (/** @type {Row} */ row) => columns.map((name) => fold(row.cells[name])).join("\n");
    /** @type {Map<string, Row[]>} */
    const byKey = new Map();
    for (const other of free) byKey.set(keyOf(other), [...(byKey.get(keyOf(other)) ?? []), other]);
    for (const row of rows.filter((each) => !pairs.has(each) && keyOf(each).trim())) {
      const other = byKey.get(keyOf(row))?.find((each) => free.has(each) && mayPair(row.cells, each.cells));
      if (!other) continue;
      pairs.set(row, other);
      free.delete(other);
    }
  }
  return pairs;
}

/**
 * Lays unsaved edits over a newer file. Where both changed one cell, the file's text stays, and the other is kept in `typed`.
 * @param {Row[]} base The rows that the edits began from.
 * @param {Row[]} edited
 * @param {Row[]} newer
 * @returns {{rows: Row[], notes: string[]}}
 */
export function merge(base, edited, newer) {
  const baseOf = pair(newer, base);
  const editOf = new Map(edited.map((row) => [row.line, row]));
  /** @type {Row[]} */
  const rows = [];
  const notes = [];
  for (const row of newer) {
    const before = baseOf.get(row);
    const mine = before && editOf.get(before.line);
    if (before && mine) {
      rows.push(mergeCells(before.cells, mine, row));
    } else if (!before || differences(before.cells, row.cells).length) {
      rows.push(row);
      if (before) notes.push(`${titleOf(row.cells)} is back: you deleted the row, but it was changed in the file.`);
    }
  }
  const kept = new Set(baseOf.values());
  for (const before of base.filter((row) => !kept.has(row))) {
    const mine = editOf.get(before.line);
    if (!mine || !differences(before.cells, mine.cells).length) continue;
    rows.push({ cells: mine.cells });
    notes.push(`${titleOf(mine.cells)} is now a new row: you changed it, but the file no longer has it.`);
  }
  return { rows: [...rows, ...edited.filter((row) => !row.line)], notes };
}

/** @type {(before: Cells, mine: Row, theirs: Row) => Row} */
function mergeCells(before, mine, theirs) {
  const [cells, typed] = [{ ...theirs.cells }, { ...mine.typed }];
  const changedInFile = differences(before, theirs.cells);
  for (const name of differences(before, mine.cells)) {
    if (!changedInFile.includes(name)) cells[name] = mine.cells[name];
    else if (mine.cells[name] !== cells[name]) typed[name] = mine.cells[name] ?? "";
  }
  return { line: theirs.line, cells, typed };
}

/** @type {(a: Cells, b: Cells) => boolean} The surest column that both fill decides, so a newcomer with a taken number gets nobody's photo. */
function areOneDriver(a, b) {
  const key = KEYS.find((name) => a[name] && b[name]);
  return !key || fold(a[key]) === fold(b[key]);
}

/**
 * Adds rows. One for a driver who already has a row fills that in instead.
 * @param {Row[]} rows
 * @param {Cells[]} pasted
 */
export function withPasted(rows, pasted) {
  const incoming = pasted.map((cells) => ({ cells: Object.fromEntries(Object.entries(cells).filter(([, text]) => text)) })).filter((row) => !isUnused(row));
  const rowOf = pair(incoming, rows, areOneDriver);
  const updates = new Map([...rowOf].map(([update, row]) => [row, update.cells]));
  const added = incoming.filter((row) => !rowOf.has(row));
  const updated = rows.filter((row) => !isUnused(row)).map((row) => (updates.has(row) ? { ...row, cells: { ...row.cells, ...updates.get(row) } } : row));
  return { rows: [...updated, ...added], added: added.length, updated: updates.size };
}

/** @type {(rows: Row[], index: number, column: string, text: string) => Row[]} */
export const withCell = (rows, index, column, text) =>
  rows.map((row, i) => (i === index ? { ...row, cells: { ...row.cells, [column]: text }, typed: { ...row.typed, [column]: undefined } } : row));

/** @type {(rows: Row[], index: number, logo: string) => Row[]} Team-mates who had the same logo, or like this row none, get it too. */
export function withTeamLogo(rows, index, logo) {
  const { team, logo: old } = rows[index].cells;
  const shares = (/** @type {Cells} */ cells) => fold(team) && fold(cells.team) === fold(team) && fold(cells.logo) === fold(old);
  return rows.reduce((all, row, i) => (i === index || shares(row.cells) ? withCell(all, i, "logo", logo) : all), rows);
}

/** @type {(cells: Cells) => string[]} */
const tagsOf = (cells) => [cells.game_name, ...(cells.other_tags ?? "").split(";")].map(fold).filter(Boolean);

/** @type {(tag: string) => string} Semicolons separate the other tags, and the daemon takes a comma in one for a semicolon. */
const asOtherTag = (tag) => tag.replaceAll(";", ",");

/** @type {(rows: Row[], index: number, tag: string) => Row[]} */
export const withTag = (rows, index, tag) => withCell(rows, index, "other_tags", [rows[index].cells.other_tags, asOtherTag(tag)].filter(Boolean).join("; "));

/** @type {(rows: Row[], cells: Cells) => boolean} Whether a row is already for the racer that these cells would find. */
export function hasRowFor(rows, { game_name: tag, number, id }) {
  if (!tag) return rows.some(({ cells }) => (number ? cells.number === number : cells.id === id));
  return rows.some(({ cells }) => tagsOf(cells).some((known) => asOtherTag(known) === asOtherTag(fold(tag))));
}
