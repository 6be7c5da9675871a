// The season that is being edited. It follows the daemon's until something is typed, and then keeps that until it is saved or discarded.

/** @import { Fields } from "./fields.js" */

import { useListener, usePoll } from "../ui/hooks.js";
import { useState } from "../ui/preact.js";
import { changedParts, merge, Mistake, toFields, toSeason } from "./fields.js";
import { getSeason, putSeason, STALE } from "./store.js";

const REFRESH_MS = 2000;

/** @typedef {{fields?: Fields, etag?: string}} Stored It has neither if there is no such season. */
/** @typedef {{base: Fields, etag?: string, fields: Fields}} Edit `base` and `etag` are of the version that it began with. */
/** @typedef {ReturnType<typeof useDraft> & {fields: Fields}} Draft */

/** @param {string} name */
export function useDraft(name) {
  /** @type {import("../lib/poller.js").Load<Stored>} */
  const load = async (before) => {
    const { status, data, etag } = await getSeason(name);
    if (data) return etag === before?.etag ? undefined : { fields: toFields(data), etag };
    return status === 404 || status === 400 ? {} : undefined;
  };
  const [stored, refresh] = usePoll(load, REFRESH_MS, [name]);
  const [edit, setEdit] = useState(/** @type {Edit | undefined} */ (undefined));
  const [saving, setSaving] = useState(false);
  const [error, setError] = useState("");
  useListener(window, "beforeunload", (event) => edit && event.preventDefault());

  /** @param {Partial<Fields>} changes */
  function change(changes) {
    const from = edit ?? (stored?.fields && { base: stored.fields, etag: stored.etag, fields: stored.fields });
    if (!from) return undefined;
    const next = { ...from, fields: { ...from.fields, ...changes } };
    setEdit(saving || changedParts(next.base, next.fields).length ? next : undefined);
    return next;
  }

  /** @param {Edit | undefined} sent */
  async function save(sent) {
    if (!sent || saving) return;
    setSaving(true);
    setEdit(sent);
    try {
      const { status, data, etag, error: refusal } = await putSeason(name, toSeason(sent.fields), sent.etag);
      const saved = data && toFields(data);
      setError(status === STALE ? "" : (refusal ?? ""));
      await refresh(saved ? async () => ({ fields: saved, etag }) : load);
      // What was typed while the answer was on its way is still to be saved.
      if (saved) setEdit((now) => (now && now.fields !== sent.fields ? { base: saved, etag, fields: now.fields } : undefined));
    } catch (mistake) {
      if (!(mistake instanceof Mistake)) throw mistake;
      setError(mistake.message);
    } finally {
      setSaving(false);
    }
  }

  const merged = edit && !saving && stored?.etag !== edit.etag ? merge(edit.base, edit.fields, stored?.fields ?? edit.base) : undefined;
  return {
    name,
    stored,
    fields: edit?.fields ?? stored?.fields,
    unsaved: !!edit,
    saving,
    error: edit ? error : "",
    change,
    save: () => save(edit),
    /** Makes a change, and saves it at once unless that would save other changes too. */
    apply: (/** @type {Partial<Fields>} */ changes) => (edit ? change(changes) : save(change(changes))),
    discard() {
      setEdit(undefined);
      setError("");
    },
    /** It is there if another editor has changed or deleted the season since the typing began. */
    conflict: edit && merged && { lost: merged.lost, save: () => save({ base: stored?.fields ?? edit.base, etag: stored?.etag, fields: merged.fields }) },
  };
}
