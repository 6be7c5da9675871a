// Loading and saving the roster, around the edits that are not saved yet.

/** @import { Row } from "./draft.js" */

import { call } from "../lib/key.js";
import { useListener, usePoll } from "../ui/hooks.js";
import { useRef, useState } from "../ui/preact.js";
import { hasChanges, merge } from "./draft.js";

const REFRESH_MS = 2000;

/** @typedef {{row?: number, error: string}} Mistake `row` counts from 1. */
/** @typedef {{file?: string, read_only?: string, rows: Row[], other_columns?: string[], mistake?: Mistake, warning?: string}} Sheet */

/**
 * @typedef {object} Editor
 * @property {Sheet} [sheet] The file, as it was last read.
 * @property {string} [etag]
 * @property {Row[]} saved The file's rows that the edits are laid over.
 * @property {Row[]} rows
 * @property {string[]} notes What the user should know of a change in the file.
 * @property {Mistake} [refusal] Why the last save failed.
 * @property {boolean} [saving]
 */

const CHANGED_MEANWHILE = "the file was changed meanwhile. The table now has that change and yours; check it, and save again";

export function useEditor() {
  const [editor, setEditor] = useState(/** @type {Editor} */ ({ saved: [], rows: [], notes: [] }));
  const latest = useRef(editor);
  const update = (/** @type {Partial<Editor>} */ changes) => setEditor((latest.current = { ...latest.current, ...changes }));
  const isDirty = () => hasChanges(latest.current.rows, latest.current.saved);

  async function load() {
    const asked = latest.current.etag;
    const { data: sheet, etag } = await call("GET", "v1/drivers");
    const { saved, rows, notes, saving, etag: known, sheet: before } = latest.current;
    // An answer that a save has overtaken is out of date.
    if (!sheet || saving || known !== asked || (etag === known && sheet.read_only === before?.read_only)) return;
    // A file that cannot be read has no rows, which must not be taken for their deletion.
    if (sheet.read_only && isDirty()) return update({ sheet, etag });
    const merged = merge(saved, rows, sheet.rows);
    update({ sheet, etag, saved: sheet.rows, rows: merged.rows, notes: [...notes, ...merged.notes], refusal: undefined });
  }
  usePoll(load, REFRESH_MS);
  useListener(window, "beforeunload", (event) => isDirty() && event.preventDefault());

  async function save() {
    const { rows, etag: known = "", saving } = latest.current;
    if (saving) return;
    update({ saving: true });
    const body = { rows: rows.map(({ line, cells }) => ({ line, cells })) };
    const { status, data: sheet, etag, error = "" } = await call("PUT", "v1/drivers", {}, body, { headers: { "If-Match": known } });
    if (sheet) return update({ sheet, etag, saved: sheet.rows, rows: sheet.rows, notes: [], refusal: undefined, saving: false });
    update({ saving: false });
    if (status === 412) await load();
    update({ refusal: { error: status === 412 ? CHANGED_MEANWHILE : error, row: Number(error.match(/^row (\d+):/)?.[1]) } });
  }

  /** @param {(rows: Row[]) => Row[]} change Nothing changes during a save, whose answer replaces the rows. */
  const edit = (change) => update(latest.current.saving ? {} : { rows: change(latest.current.rows) });

  /** @param {(rows: Row[]) => Row[]} change It is saved at once, unless that would also put unfinished edits on air. */
  function editAndSave(change) {
    const undecided = latest.current.rows.some(({ typed = {} }) => Object.values(typed).some((text) => text !== undefined));
    const alone = !isDirty() && !undecided;
    edit(change);
    if (alone) save();
  }

  const discard = () => update({ rows: latest.current.saved, notes: [], refusal: undefined });
  return { ...editor, dirty: hasChanges(editor.rows, editor.saved), edit, editAndSave, save, discard };
}
