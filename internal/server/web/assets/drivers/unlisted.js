// The racers of the present session that the roster has no row for.

/** @import { Cells, Row } from "./draft.js" */

import { call } from "../lib/key.js";
import { Select, withValue } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html, useLayoutEffect } from "../ui/preact.js";
import { hasRowFor, titleOf, withTag } from "./draft.js";

const REFRESH_MS = 2000;

/** @typedef {{id: string, name: string, number?: string, team?: string, cells: Cells}} Racer `cells` is a row for it. */

/** @returns {Promise<{racers: number, unlisted: Racer[]} | undefined>} */
const loadUnlisted = async () => (await call("GET", "v1/drivers/unlisted")).data;

/** @param {{rows: Row[], etag?: string, readOnly: boolean, busy?: boolean, edit: import("./table.js").Edit}} props */
export function Unlisted({ rows, etag, readOnly, busy, edit }) {
  const [field, refresh] = usePoll(loadUnlisted, REFRESH_MS);
  useLayoutEffect(() => void refresh(), [etag]);
  const racers = field?.unlisted.filter(({ cells }) => !hasRowFor(rows, cells)).sort((a, b) => a.name.localeCompare(b.name)) ?? [];
  const add = (/** @type {Racer[]} */ these) => () => edit((now) => [...now, ...these.map(({ cells }) => ({ cells }))]);
  const known = rows.map(({ cells }, index) => [String(index), titleOf(cells)]).filter(([, title]) => title).sort((a, b) => a[1].localeCompare(b[1]));

  /** @param {Racer} racer */
  function buttons(racer) {
    const tag = racer.cells.game_name;
    return html`
      ${tag && known.length > 0 && html`
        <${Select} aria-label="The driver that ${tag} is" choices=${[["", "Another tag of…"], ...known]} value="" disabled=${busy}
          onInput=${withValue((index) => index && edit((now) => withTag(now, Number(index), tag)))} />`}
      <button class="button add" disabled=${busy} onClick=${add([racer])}>Add</button>`;
  }

  const addAll = !readOnly && racers.length > 1 && html`<button id="add-all" class="button small" disabled=${busy} onClick=${add(racers)}>Add all ${racers.length}</button>`;
  return html`
    <${Panel} id="unlisted" title="Racers with no row" aside=${addAll}>
      <div class="padded">
        ${field && !racers.length && html`<p class="note">${field.racers ? "Every racer in the session has a row." : "When a game sends, its racers are listed here."}</p>`}
        <ul class="list">
          ${racers.map((racer) => html`
            <li key=${racer.id} data-id=${racer.id}>
              <span class="what"><bdi>${racer.name}</bdi> <span class="note">${[racer.number && `#${racer.number}`, racer.team].filter(Boolean).join(" · ")}</span></span>
              ${!readOnly && buttons(racer)}
            </li>`)}
        </ul>
      </div>
    <//>`;
}
