// A race's classification, as a table.

/** @import { Race, Result } from "../../racefeed.js" */
/** @import { Children } from "../ui/preact.js" */

import { formatGap, formatTime } from "../../racefeed.js";
import { rulingText, rulingTone } from "../lib/rulings.js";
import { isRace } from "../lib/session.js";
import { html } from "../ui/preact.js";

/** @type {Record<string, string | undefined>} */
const OUT = { retired: "Retired", disqualified: "Disqualified" };

/** @type {(row: Result, race: Race) => Children} The lap's number is what a steward needs to strike it. */
function bestLap({ id, best_lap_ms, lap_times_ms }, race) {
  const lap = best_lap_ms ? lap_times_ms.indexOf(best_lap_ms) + 1 : 0;
  return best_lap_ms && html`
    <span data-tone=${race.fastest_lap?.id === id ? "overall" : undefined}>${formatTime(best_lap_ms)}</span>${lap > 0 && html` <small class="note">lap ${lap}</small>`}`;
}

/** @param {Result} row Who drove a shared car. */
function crew(row) {
  const drivers = [...new Set(row.stints?.flatMap((stint) => stint.driver ?? []))];
  return drivers.length > 1 && html` <small class="note">${drivers.join(", ")}</small>`;
}

/** @typedef {{race: Race, results: Result[], picked?: string, onPick?: (id: string) => void}} Props With `onPick`, each name is a button. */

/** @type {(props: Props) => [title: string, className: string, cell: (row: Result) => Children][]} */
const columnsOf = ({ race, onPick }) => [
  ["Pos", "figure", (row) => row.pos],
  ["No", "figure", (row) => row.number],
  ["Name", "name", (row) => html`
    ${onPick ? html`<button onClick=${() => onPick(row.id)}><bdi>${row.name}</bdi></button>` : html`<bdi>${row.name}</bdi>`}${crew(row)}
    ${row.rulings?.map((ruling) => html` <small data-tone=${rulingTone(ruling)}>${rulingText(ruling)}</small>`)}`],
  ["Team", "name note", (row) => row.team],
  ["Class", "", (row) => row.class_pos && `${row.class} ${row.class_pos}`],
  ["Laps", "figure", (row) => row.laps_completed],
  ["Time", "figure", (row) => formatTime(row.finish_ms)],
  ["Gap", "figure", (row) => (row.status === "disqualified" || isRace(race) ? OUT[row.status] : undefined) ?? formatGap(row, 3)],
  ["Best lap", "figure", (row) => bestLap(row, race)],
  ["Points", "figure", (row) => row.points],
];

/** @param {Props} props */
export function Classification(props) {
  const { results, picked } = props;
  const columns = columnsOf(props).filter(([, , cell]) => results.some(cell));
  return html`
    <div class="classification">
      <table>
        <thead><tr>${columns.map(([title, className]) => html`<th class=${className.replace("note", "")}>${title}</th>`)}</tr></thead>
        <tbody id="classified">
          ${results.map((row) => html`
            <tr key=${row.id} aria-selected=${row.id === picked}>${columns.map(([, className, cell]) => html`<td class=${className}>${cell(row)}</td>`)}</tr>`)}
        </tbody>
      </table>
    </div>`;
}
