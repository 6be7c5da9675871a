// The editor's panels for names that mean one driver or team.

/** @import { Draft } from "./draft.js" */

import { Panel } from "../ui/layout.js";
import { html } from "../ui/preact.js";
import { rowChanges, SignButton, Text } from "./controls.js";
import { withAlias } from "./fields.js";

/** @param {{draft: Draft, alike?: string[][]}} props Points out names that look like one driver. */
export function Alike({ draft: { fields: { aliases }, apply }, alike = [] }) {
  const open = alike.filter((names) => !aliases.some(({ from, to }) => names.includes(from) && names.includes(to)));
  /** @type {(names: string[], kept: string) => unknown} */
  const keep = (names, kept) => apply({ aliases: names.filter((name) => name !== kept).reduce((all, name) => withAlias(all, name, kept), aliases) });
  return open.length > 0 && html`
    <${Panel} id="alike" title="One driver with two names?">
      <ul class="padded stack">
        ${open.map((names) => html`
          <li class="line wrap">
            <span class="note">If so, keep</span>
            ${names.map((name, i) => html`${i > 0 && html`<span class="note">or</span>`}<button class="button" onClick=${() => keep(names, name)}><span class="clip">${name}</span></button>`)}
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
