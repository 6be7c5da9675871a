// The form that makes a season.

/** @import { ListedSeason } from "../season/standings.js" */

import { address } from "../lib/daemon.js";
import { Form, Select, useForm } from "../ui/form.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";
import { Labelled } from "./controls.js";
import { nameFor } from "./document.js";
import { readTable } from "./fields.js";
import { USUAL_CHOICES } from "./scoring.js";
import { getSeason, putSeason } from "./store.js";

/** A menu item that copies another season's rules has this before the season's name. */
const COPY = "as:";

/**
 * @param {string} name
 * @param {string} title
 * @param {string} points The value of the menu.
 */
async function create(name, title, points) {
  if (!points.startsWith(COPY)) return putSeason(name, { title, points: { race: readTable({ name: "race", text: points }) }, rounds: [] });
  const { data, error } = await getSeason(points.slice(COPY.length));
  return data ? putSeason(name, { ...data, title, rounds: [], adjustments: [] }) : { error };
}

/** @param {{seasons: ListedSeason[]}} props */
export function Create({ seasons }) {
  const { values: { title, points }, bind } = useForm({ title: "", points: USUAL_CHOICES[0][0] });
  const [{ busy, error }, setOutcome] = useState(/** @type {{busy?: boolean, error?: string}} */ ({}));
  async function submit() {
    const name = nameFor(title, seasons.map((season) => season.name));
    setOutcome({ busy: true });
    const answer = await create(name, title.trim(), points);
    if (answer.error) setOutcome({ error: answer.error });
    else location.replace(address("seasons", { season: name }));
  }
  const copies = seasons.map((season) => [COPY + season.name, `As in ${season.title || season.name}`]);
  return html`
    <${Panel} id="create" title="New season">
      <${Form} class="padded stack" onSubmit=${submit}>
        <${Labelled} label="Title"><input id="title" required autofocus autocomplete="off" placeholder="GT3 Cup, spring" ...${bind("title")} /><//>
        <${Labelled} label="Points, which you can change next"><${Select} choices=${[...USUAL_CHOICES, ...copies]} ...${bind("points")} /><//>
        <p class="error" role="alert">${error}</p>
        <button class="button primary" disabled=${busy}>Make the season</button>
      <//>
    <//>`;
}
