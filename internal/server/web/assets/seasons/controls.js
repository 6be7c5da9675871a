// The controls that the editor's panels share.

import { withValue } from "../ui/form.js";
import { html } from "../ui/preact.js";

/** @param {{value: string, set: (text: string) => void}} props Any other prop is an attribute. */
export const Text = ({ set, ...attributes }) => html`<input autocomplete="off" ...${attributes} onInput=${withValue(set)} />`;

/** @param {{label: string, children: import("../ui/preact.js").Children}} props */
export const Labelled = ({ label, children }) => html`<label class="labelled"><span>${label}</span>${children}</label>`;

/** @param {{label: string, sign?: string}} props A button that shows a sign, by default the one that removes. Any other prop is an attribute. */
export const SignButton = ({ label, sign = "×", ...attributes }) => html`<button type="button" class="button sign" title=${label} aria-label=${label} ...${attributes}>${sign}</button>`;

/**
 * The changes that can be made to a list of rows.
 * @template Row
 * @param {Row[]} rows
 * @param {(rows: Row[]) => void} set
 */
export const rowChanges = (rows, set) => ({
  add: (/** @type {Row} */ row) => set([...rows, row]),
  update: (/** @type {number} */ index, /** @type {Partial<Row>} */ changes) => set(rows.map((row, i) => (i === index ? { ...row, ...changes } : row))),
  remove: (/** @type {number} */ index) => set(rows.filter((_, i) => i !== index)),
  /** The props that tie a Text to one field of a row. */
  bind: (/** @type {number} */ index, /** @type {keyof Row} */ field) =>
    ({ name: field, value: rows[index][field], set: (/** @type {string} */ text) => set(rows.map((row, i) => (i === index ? { ...row, [field]: text } : row))) }),
});
