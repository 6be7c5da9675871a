// The editor's panel for points that are given or taken away by hand.

/** @import { Draft } from "./draft.js" */

import { count } from "../lib/words.js";
import { roundName } from "../season/standings.js";
import { Select, withValue } from "../ui/form.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";
import { CarryIn } from "./carried.js";
import { rowChanges, SignButton, Text } from "./controls.js";
import { isCarried } from "./fields.js";

/** @param {{draft: Draft, classes?: string[], after?: number}} props `after` is the latest round that has been run. */
export function Adjustments({ draft, classes = [], after = 0 }) {
  const { adjustments, rounds } = draft.fields;
  const rows = rowChanges(adjustments, (changed) => draft.change({ adjustments: changed }));
  const [pasting, setPasting] = useState(false);
  const [carriedShown, showCarried] = useState(false);
  const carried = adjustments.filter(isCarried).length;
  const roundChoices = [["0", "Carried in"], ...rounds.map((_, i) => [`${i + 1}`, `${i + 1} · ${roundName(rounds, i)}`])];
  const groups = [...new Set([...classes, ...adjustments.map(({ group }) => group)])].filter(Boolean);

  /** @type {(index: number, changes: Partial<(typeof adjustments)[number]>) => void} A row stays in view if it comes to look carried in. */
  const update = (index, changes) => {
    if (isCarried({ ...adjustments[index], ...changes })) showCarried(true);
    rows.update(index, changes);
  };
  function add() {
    const round = Math.min(after || 1, rounds.length);
    if (!round) showCarried(true);
    rows.add({ of: "driver", name: "", group: "", points: "", round, reason: "" });
  }
  return html`
    <${Panel} id="adjustments" title="Adjustments">
      <div class="padded stack">
        ${carried > 0 && html`
          <div class="line">
            <p class="grow">Points are carried in for ${count(carried, "name")}.</p>
            <button class="button small" aria-expanded=${carriedShown} onClick=${() => showCarried(!carriedShown)}>${carriedShown ? "Hide" : "Show"}</button>
          </div>`}
        ${adjustments.map((row, i) => (carriedShown || !isCarried(row)) && html`
          <div class="adjustment line wrap">
            <${Select} aria-label="Driver or team" choices=${[["driver", "Driver"], ["team", "Team"]]} value=${row.of} onInput=${withValue((of) => rows.update(i, { of }))} />
            <${Text} aria-label="Name" placeholder="Name" list="${row.of}-names" ...${rows.bind(i, "name")} />
            <${Text} aria-label="Points" placeholder="−5" ...${rows.bind(i, "points")} />
            ${groups.length > 0 && html`
              <${Select} aria-label="Class" choices=${[["", "Own class"], ...groups.map((group) => [group, group])]} value=${row.group} onInput=${withValue((group) => rows.update(i, { group }))} />`}
            <${Select} aria-label="Round" choices=${roundChoices} value=${`${row.round}`} onInput=${withValue((round) => update(i, { round: Number(round) }))} />
            <${Text} aria-label="Reason" placeholder="Reason, which anyone can read" name="reason" value=${row.reason} set=${(/** @type {string} */ reason) => update(i, { reason })} />
            <${SignButton} label="Remove this adjustment" onClick=${() => rows.remove(i)} />
          </div>`)}
        ${pasting ? html`<${CarryIn} draft=${draft} close=${() => setPasting(false)} />` : html`
          <div class="line wrap">
            <button id="add-adjustment" class="button" onClick=${add}>Add an adjustment</button>
            <button id="carry-in" class="button" onClick=${() => setPasting(true)}>Carry in points from a table</button>
          </div>`}
      </div>
    <//>`;
}
