// The table of drivers.

/** @import { Row } from "./draft.js" */

import { userFile } from "../overlay/graphic.js";
import { withValue } from "../ui/form.js";
import { pickFile } from "../ui/picker.js";
import { html, useMemo } from "../ui/preact.js";
import { COLUMNS, titleOf, withCell, withTeamLogo } from "./draft.js";

/** @typedef {(change: (rows: Row[]) => Row[]) => void} Edit */
/** @typedef {{row: Row, index: number, column: string, label: string, readOnly: boolean, edit: Edit}} CellProps */

/** The columns whose cells suggest what the other rows have. */
const SHARED = ["team", "class"];

/** @param {CellProps} props */
function PictureCell({ row, index, column, label, readOnly, edit }) {
  const file = row.cells[column] ?? "";
  async function pick() {
    const who = (column === "logo" && row.cells.team) || titleOf(row.cells);
    const picked = await pickFile(`${column === "logo" ? "Logo" : "Photo"}${who && ` of ${who}`}`, column === "logo" ? "logos" : "photos", file);
    if (picked === undefined) return;
    edit((rows) => {
      // The file may have changed behind the dialog, and moved the row.
      const at = titleOf(rows[index]?.cells ?? {}) === titleOf(row.cells) ? index : rows.findIndex(({ cells }) => titleOf(cells) === titleOf(row.cells));
      if (at < 0) return rows;
      return column === "logo" ? withTeamLogo(rows, at, picked) : withCell(rows, at, column, picked);
    });
  }
  return html`
    <button type="button" class="button picture" name=${column} title=${file} aria-label=${label} disabled=${readOnly} onClick=${pick}>
      ${file ? html`<img src=${userFile(file)} alt="?" loading="lazy" />` : !readOnly && "+"}
    </button>`;
}

/** @param {CellProps} props */
function TextCell({ row, index, column, label, readOnly, edit }) {
  const text = row.cells[column] ?? "";
  const onInput = withValue((typed) => edit((rows) => withCell(rows, index, column, typed)));
  const input = html`
    <input name=${column} aria-label=${label} value=${text} readonly=${readOnly} list=${SHARED.includes(column) ? `${column}-names` : undefined}
      autocomplete="off" autocapitalize="off" spellcheck=${false} onInput=${onInput} />`;
  if (column !== "color") return input;
  const colour = /^#[0-9a-f]{6}$/i.test(text) && text;
  return html`
    <div class="line">
      <input type="color" class=${colour ? "" : "unset"} aria-label="Pick ${label}" value=${colour || "#808080"} disabled=${readOnly} onInput=${onInput} />${input}
    </div>`;
}

/** @param {{row: Row, index: number, saved?: Row, wrong: boolean, readOnly: boolean, edit: Edit}} props */
function DriverRow({ row, index, saved, wrong, readOnly, edit }) {
  const remove = () => edit((rows) => rows.filter((_, i) => i !== index));
  // A key that is pressed changes one row of what may be hundreds.
  return useMemo(() => html`
    <tr class=${wrong ? "wrong" : ""}>
      <th scope="row">${index + 1}</th>
      ${Object.entries(COLUMNS).map(([column, title]) => html`
        <td data-column=${column} class=${(row.cells[column] ?? "") === (saved?.cells[column] ?? "") ? "" : "changed"}>
          <${column === "logo" || column === "photo" ? PictureCell : TextCell} label="${title}, row ${index + 1}" ...${{ row, index, column, readOnly, edit }} />
        </td>`)}
      <td>${!readOnly && html`<button type="button" class="button remove" title="Delete" aria-label="Delete row ${index + 1}" onClick=${remove}>×</button>`}</td>
    </tr>`, [row, index, saved, wrong, readOnly]);
}

/** @param {{rows: Row[], saved: Row[], wrongRow?: number, readOnly: boolean, edit: Edit}} props */
export function DriverTable({ rows, saved, wrongRow, readOnly, edit }) {
  const savedAt = new Map(saved.map((row) => [row.line, row]));
  return html`
    <div class="sideways">
      <table id="drivers">
        <thead><tr><th scope="col">Row</th>${Object.entries(COLUMNS).map(([column, title]) => html`<th scope="col" data-column=${column}>${title}</th>`)}<th></th></tr></thead>
        <tbody>
          ${rows.map((row, index) => html`<${DriverRow} saved=${savedAt.get(row.line)} wrong=${wrongRow === index + 1} ...${{ row, index, readOnly, edit }} />`)}
        </tbody>
      </table>
      ${SHARED.map((column) => html`
        <datalist id="${column}-names">${[...new Set(saved.flatMap(({ cells }) => cells[column] ?? []))].map((name) => html`<option value=${name} />`)}</datalist>`)}
    </div>`;
}
