// The editor's panels for names that mean one driver or team.

/** @import { Draft } from "./draft.js" */

import { recall, remember } from "../lib/storage.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";
import { rowChanges, SignButton, Text } from "./controls.js";
import { withAlias } from "./fields.js";

/** @param {{draft: Draft, alike: string[][]}} props Points out pairs of names that look like one driver or one team. */
export function Alike({ draft: { name: season, fields: { aliases }, apply }, alike }) {
  // Two brothers would otherwise be pointed out all season. Each line is a pair that this browser was told are two.
  const [different, setDifferent] = useState(() => recall(`different.${season}`));
  /** @param {string[]} pair */
  const lineOf = (pair) => `${JSON.stringify([...pair].sort())}\n`;
  /** @param {string[]} pair */
  function dismiss(pair) {
    remember(`different.${season}`, different + lineOf(pair));
    setDifferent(different + lineOf(pair));
  }
  /** @type {(kept: string, other: string) => unknown} */
  const keep = (kept, other) => html`<button class="button" onClick=${() => apply({ aliases: withAlias(aliases, other, kept) })}><span class="clip">${kept}</span></button>`;
  const open = alike.filter((pair) => !different.includes(lineOf(pair)) && !aliases.some(({ from, to }) => pair.includes(from) && pair.includes(to)));
  return open.length > 0 && html`
    <${Panel} id="alike" title="Are these the same?">
      <ul class="padded stack">
        ${open.map(([one, other]) => html`
          <li class="line wrap">
            <span class="note">If so, keep the name</span>${keep(one, other)}<span class="note">or</span>${keep(other, one)}
            <button class="button different" onClick=${() => dismiss([one, other])}>They are not</button>
          </li>`)}
      </ul>
    <//>`;
}

/** @param {{draft: Draft}} props */
export function Aliases({ draft: { fields: { aliases }, change } }) {
  const rows = rowChanges(aliases, (changed) => change({ aliases: changed }));
  return html`
    <${Panel} id="aliases" title="Aliases">
      <div class="padded stack">
        ${aliases.map((_, i) => html`
          <div class="line">
            <${Text} aria-label="Name in the results" placeholder="Name in the results" list="any-names" ...${rows.bind(i, "from")} />
            <span class="note">is</span>
            <${Text} aria-label="Name in the standings" placeholder="Name in the standings" list="any-names" ...${rows.bind(i, "to")} />
            <${SignButton} label="Remove this alias" onClick=${() => rows.remove(i)} />
          </div>`)}
        <div class="line">
          <button class="button" onClick=${() => rows.add({ from: "", to: "" })}>Add an alias</button>
          <p class="note">For a driver or a team that has raced under another name.</p>
        </div>
      </div>
    <//>`;
}
