// The editor of one season, with the standings that result.

/** @import { Standings } from "../season/standings.js" */
/** @import { Draft } from "./draft.js" */

import { address } from "../lib/daemon.js";
import { byClass } from "../season/standings.js";
import { StandingsTable } from "../season/table.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html, useLayoutEffect, useState } from "../ui/preact.js";
import { toast } from "../ui/toast.js";
import { Adjustments } from "./adjustments.js";
import { Aliases, Alike } from "./aliases.js";
import { Labelled, Text } from "./controls.js";
import { useDraft } from "./draft.js";
import { Rounds } from "./rounds.js";
import { Scoring } from "./scoring.js";
import { deleteSeason, getStandings } from "./store.js";

const STANDINGS_MS = 5000;

/** @typedef {{drivers?: Standings, teams?: Standings}} BothStandings */

/** @param {{draft: Draft}} props It stays in view, and says why the season is not saved. */
function SaveBar({ draft: { unsaved, saving, error, conflict, stored, save, discard } }) {
  const lost = conflict?.lost.length ? `Saving replaces their changes to ${conflict.lost.join(" and ")}, and keeps the rest.` : "Saving keeps both their changes and yours.";
  const changed = stored?.fields ? `Someone else has changed this season. ${lost}` : "Someone else has deleted this season. Saving brings it back.";
  const status = conflict ? changed : error ? `Not saved: ${error}` : unsaved ? "Changes are not saved yet." : "Saved.";
  return html`
    <div id="save-bar" class="save-bar line" data-state=${conflict || error ? "refused" : unsaved ? "unsaved" : "saved"}>
      <p class="grow" role="status">${status}</p>
      <button id="discard" class="button" hidden=${!unsaved} disabled=${saving} onClick=${discard}>Discard</button>
      <button id="save" class="button primary" hidden=${!unsaved} disabled=${saving} onClick=${conflict?.save ?? save}>${conflict ? "Save anyway" : "Save"}</button>
    </div>`;
}

/** @param {{both: BothStandings, unsaved: boolean}} props */
function Result({ both, unsaved }) {
  const [of, setOf] = useState(/** @type {keyof BothStandings} */ ("drivers"));
  const standings = both[of];
  const groups = standings ? byClass(standings) : [];
  /** @type {(value: keyof BothStandings, label: string) => unknown} */
  const choice = (value, label) => html`<button class="button small" aria-pressed=${of === value} onClick=${() => setOf(value)}>${label}</button>`;
  return html`
    <${Panel} id="result" title=${unsaved ? "Standings, as last saved" : "Standings"} aside=${html`<div class="line">${choice("drivers", "Drivers")}${choice("teams", "Teams")}</div>`}>
      ${groups.map(({ name, entries }) => html`${name && html`<h3>${name}</h3>`}<${StandingsTable} standings=${standings} entries=${entries} />`)}
      ${standings && !groups.length && html`<p class="padded note">None yet. Put a finished race into a round, or carry in points.</p>`}
    <//>`;
}

/** @param {BothStandings} both The names that the editor's fields suggest. */
function Names({ drivers, teams }) {
  const [driver, team] = [drivers, teams].map((of) => of?.standings.map(({ name }) => name) ?? []);
  return Object.entries({ driver, team, any: [...driver, ...team] }).map(([of, names]) =>
    html`<datalist id="${of}-names">${[...new Set(names)].map((name) => html`<option value=${name} />`)}</datalist>`);
}

/** @param {{name: string, onStored: () => void}} props `onStored` is called when the stored season has changed. */
export function Editor({ name, onStored }) {
  const draft = useDraft(name);
  const { fields, stored } = draft;
  const [both = {}, refresh] = usePoll(async () => {
    const [drivers, teams] = await Promise.all(["drivers", "teams"].map((of) => getStandings(name, { of })));
    return /** @type {BothStandings | undefined} */ (drivers && { drivers, teams });
  }, STANDINGS_MS);
  useLayoutEffect(() => {
    refresh();
    onStored();
  }, [stored?.etag]);
  if (!fields) return stored && html`<p class="panel missing">There is no season “${name}”. It may have been deleted.</p>`;

  async function remove() {
    if (!stored?.etag || !confirm(`Delete “${fields?.title || name}” with its rounds and adjustments? Its races are kept.`)) return;
    const { error } = await deleteSeason(name, stored.etag);
    toast(error);
    if (!error) location.assign(address("seasons"));
  }
  return html`
    <div class="editor">
      <div class="stack">
        <div class="panel about line wrap">
          <${Labelled} label="Title"><${Text} id="title" value=${fields.title} set=${(/** @type {string} */ title) => draft.change({ title })} /><//>
          <a class="button" href=${address("season", { season: name })} target="_blank">Public page</a>
          <button id="delete" class="button" data-tone="loss" disabled=${draft.unsaved} onClick=${remove}>Delete</button>
        </div>
        <${Alike} draft=${draft} alike=${[...(both.drivers?.alike ?? []), ...(both.teams?.alike ?? [])]} />
        <${Scoring} draft=${draft} />
        <${Rounds} draft=${draft} stored=${both.drivers?.rounds} after=${both.drivers?.after} />
        <${Adjustments} draft=${draft} classes=${both.drivers?.classes} after=${both.drivers?.after} />
        <${Aliases} draft=${draft} />
      </div>
      <${Result} both=${both} unsaved=${draft.unsaved} />
    </div>
    <${Names} ...${both} />
    <${SaveBar} draft=${draft} />`;
}
