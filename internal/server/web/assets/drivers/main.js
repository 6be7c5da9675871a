// The page on which the roster is edited.

/** @import { Row } from "./draft.js" */

import { Form } from "../ui/form.js";
import { Panel } from "../ui/layout.js";
import { renderPage } from "../ui/operator.js";
import { html, useLayoutEffect, useState } from "../ui/preact.js";
import { COLUMNS, titleOf, withCell } from "./draft.js";
import { useEditor } from "./editor.js";
import { Paste } from "./paste.js";
import { DriverTable } from "./table.js";
import { Unlisted } from "./unlisted.js";

/** @param {{rows: Row[], edit: import("./table.js").Edit}} props Offers what was typed into each cell that was changed in the file too. */
const Conflicts = ({ rows, edit }) => rows.flatMap(({ cells, typed }, index) => Object.entries(COLUMNS).map(([column, title]) => {
  const [mine, theirs] = [typed?.[column], cells[column] ?? ""];
  const take = (/** @type {string} */ text) => () => edit((now) => withCell(now, index, column, text));
  return mine !== undefined && html`
    <p class="notice conflict line">
      <span>${`${title} of ${titleOf(cells)}: you typed “${mine}”, but the file was changed to “${theirs}”.`}</span>
      <button type="button" class="button small mine" onClick=${take(mine)}>Use mine</button>
      <button type="button" class="button small" onClick=${take(theirs)}>Keep the file’s</button>
    </p>`;
}));

function Drivers() {
  const { sheet, etag, saved, rows, notes, refusal, saving, dirty, edit, editAndSave, save, discard } = useEditor();
  const [pasted, setPasted] = useState(/** @type {string | undefined} */ (undefined));
  const [rowsAdded, setRowsAdded] = useState(0);
  const focusOn = (/** @type {string} */ row) => /** @type {HTMLElement | null} */ (document.querySelector(`#drivers tbody ${row} input`))?.focus();
  useLayoutEffect(() => void (rowsAdded && focusOn("tr:last-child")), [rowsAdded]);
  useLayoutEffect(() => void (refusal && focusOn(".wrong")), [refusal]);
  if (!sheet) return null;

  const readOnly = !!sheet.read_only;
  function addRow() {
    edit((now) => [...now, { cells: {} }]);
    setRowsAdded(rowsAdded + 1);
  }
  /** @param {ClipboardEvent} event Several cells that are pasted into one are meant as rows. */
  function pasteRows(event) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (readOnly || !/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    setPasted(text);
  }
  const status = refusal && dirty ? `Not saved: ${refusal.error}.` : dirty ? "Your changes go on air when you save." : saved.length ? "All is saved." : "";
  const wrongRow = dirty ? refusal?.row : sheet.mistake?.row;
  return html`
    ${readOnly && html`<p id="read-only" class="notice">The roster cannot be changed here: ${sheet.read_only}.</p>`}
    <${Unlisted} rows=${rows} etag=${etag} readOnly=${readOnly} busy=${saving} edit=${editAndSave} />
    ${pasted !== undefined && html`<${Paste} text=${pasted} onText=${setPasted} rows=${rows} edit=${edit} onClose=${() => setPasted(undefined)} />`}
    <${Panel} title="Roster" id="roster">
      <${Form} onSubmit=${save} onPaste=${pasteRows}>
        ${rows.length > 0
          ? html`<${DriverTable} ...${{ rows, saved, wrongRow, readOnly, edit }} />`
          : !readOnly && html`<p class="note padded">There are no drivers yet. Add the session’s racers, paste rows from a spreadsheet, or type them in.</p>`}
        <footer>
          ${sheet.mistake && html`<p id="mistake" class="notice">This roster is not in use, because of a mistake: ${sheet.mistake.error}.</p>`}
          ${sheet.warning && html`<p id="warning" class="notice">Note that ${sheet.warning}.</p>`}
          ${notes.map((note) => html`<p class="notice">${note}</p>`)}
          <${Conflicts} rows=${rows} edit=${edit} />
          ${!readOnly && html`
            <div class="line">
              <button type="button" id="add-row" class="button" onClick=${addRow}>Add a row</button>
              <button type="button" id="paste-rows" class="button" onClick=${() => setPasted(pasted ?? "")}>Paste rows</button>
              <p id="status" role="status" class=${refusal && dirty ? "error" : "note"}>${status}</p>
              <button type="button" id="discard" class="button" disabled=${!dirty || saving} onClick=${discard}>Discard</button>
              <button id="save" class="button primary" disabled=${!dirty || saving}>Save</button>
            </div>`}
        </footer>
      <//>
    <//>
    <p class="note where">
      A row finds its racer by id, number, in-game name or one of its other tags, which have semicolons between them. An empty cell keeps what the game sends.
      ${sheet.file && ` The file is ${sheet.file}, and a spreadsheet can edit it too.`}
      ${sheet.other_columns && ` It keeps its other columns: ${sheet.other_columns.join(", ")}.`}
    </p>`;
}

renderPage("Drivers", Drivers);
