// Rows from a spreadsheet, which are checked here before they join the table.

/** @import { Row } from "./draft.js" */

import { call } from "../lib/key.js";
import { Select, withValue } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html, useLayoutEffect, useRef, useState } from "../ui/preact.js";
import { COLUMNS, withPasted } from "./draft.js";

/** @typedef {{columns: string[], header?: string[], rows: string[][], skipped?: string[]}} Pasted */
/** @typedef {{rows: Row[], edit: import("./table.js").Edit, onClose: () => void}} Props */

const PREVIEW_ROWS = 8;
const CHOICES = [["", "Leave out"], ...Object.entries(COLUMNS)];

/** @type {(count: number, what: string) => string} */
const counted = (count, what) => `${count} ${what}${count === 1 ? "" : "s"}`;

/** @param {Props & {pasted: Pasted}} props */
function Preview({ pasted, rows, edit, onClose }) {
  const [columns, setColumns] = useState(pasted.columns);
  const choose = (/** @type {number} */ place) => withValue((name) => setColumns(columns.map((old, i) => (i === place ? name : old === name ? "" : old))));
  const drivers = pasted.rows.map((cells) => Object.fromEntries(columns.flatMap((name, i) => (name ? [[name, cells[i]]] : []))));
  const { added, updated } = withPasted(rows, drivers);
  function accept() {
    edit((now) => withPasted(now, drivers).rows);
    onClose();
  }
  return html`
    <div class="sideways">
      <table id="pasted">
        <thead>
          <tr>${columns.map((name, i) => html`<td><${Select} aria-label="Column ${i + 1}" choices=${CHOICES} value=${name} onInput=${choose(i)} /></td>`)}</tr>
          ${pasted.header && html`<tr>${pasted.header.map((text) => html`<th>${text}</th>`)}</tr>`}
        </thead>
        <tbody>
          ${pasted.rows.slice(0, PREVIEW_ROWS).map((cells) => html`<tr>${cells.map((text, i) => html`<td class=${columns[i] ? "" : "left-out"}>${text}</td>`)}</tr>`)}
        </tbody>
      </table>
    </div>
    ${pasted.rows.length > PREVIEW_ROWS && html`<p class="note">And ${counted(pasted.rows.length - PREVIEW_ROWS, "more row")}.</p>`}
    ${pasted.skipped && html`<p class="notice">Left out as headings, since they fill only the first column: ${pasted.skipped.join(", ")}.</p>`}
    <div class="line">
      <button id="take-pasted" class="button primary" disabled=${!added && !updated} onClick=${accept}>Put into the table</button>
      <span class="note">This adds ${counted(added, "driver")}${updated > 0 && `, and fills in ${counted(updated, "existing row")}`}. Check what each column is first.</span>
    </div>`;
}

/** @param {Props & {text: string, onText: (text: string) => void}} props */
export function Paste({ text, onText, ...props }) {
  const read = async () => (text.trim() ? call("POST", "v1/drivers/paste", {}, new Blob([text])) : undefined);
  const [answer] = usePoll(read, Infinity, [text]);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => box.current?.focus(), []);
  return html`
    <${Panel} id="paste" title="Paste rows" aside=${html`<button class="button small" onClick=${props.onClose}>Cancel</button>`}>
      <div class="padded">
        <textarea ref=${box} rows="3" aria-label="Rows to add" spellcheck=${false} value=${text} onInput=${withValue(onText)}
          placeholder="Copy the drivers’ rows in your spreadsheet, with or without their header, and paste them here." />
        <p class="error" role="alert">${answer?.error}</p>
        ${answer?.data && html`<${Preview} key=${text} pasted=${answer.data} ...${props} />`}
      </div>
    <//>`;
}
