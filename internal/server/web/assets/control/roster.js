// How well the roster fits the field.

import { address } from "../lib/daemon.js";
import { isolate } from "../lib/words.js";
import { Panel, TextList } from "../ui/layout.js";
import { html } from "../ui/preact.js";

/** @typedef {{id?: string, number?: string, name?: string}} Keys What a row of the roster can match a racer by. */
/** @typedef {Keys & {line: number, fits?: Keys[]}} RosterRow A row that finds no racer, or cannot choose among those that it fits. */
/** @typedef {{unlisted: Keys[], unused: RosterRow[]}} RosterFit */

/** @param {Keys} keys */
const describe = ({ id, number, name }) => [name && isolate(name), number && `number ${isolate(number)}`, id && `id ${isolate(id)}`].filter(Boolean).join(", ");

/** @param {RosterRow} row */
const describeRow = (row) => `Line ${row.line}: ${describe(row)}`;

/** @param {RosterFit} props */
export function Roster({ unlisted, unused }) {
  const doubts = unused.flatMap((row) => (row.fits ? [`${describeRow(row)}. It fits ${row.fits.map(describe).join(" and ")}.`] : []));
  return html`
    <${Panel} title="Roster" aside=${html`<a id="edit-drivers" class="button small" href=${address("drivers")}>Edit drivers</a>`}>
      <div class="padded">
        ${doubts.length > 0 && html`
          <h3>Rows that fit several cars</h3>
          <${TextList} id="doubts" class="list" items=${doubts} />`}
        <h3>Racers with no row</h3>
        <${TextList} id="unlisted" class="list" data-empty="Every racer has a row." items=${unlisted.map(describe).sort()} />
        <h3>Rows that match nobody</h3>
        <${TextList} id="unused" class="list" data-empty="Every row matches a racer." items=${unused.filter((row) => !row.fits).map(describeRow)} />
      </div>
    <//>`;
}
