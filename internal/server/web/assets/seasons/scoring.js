// The editor's panel for how points are scored.

/** @import { Draft } from "./draft.js" */

import { count } from "../lib/words.js";
import { Form, Select, withValue } from "../ui/form.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";
import { Labelled, rowChanges, SignButton, Text } from "./controls.js";
import { NO_POINTS, USUAL_TABLES } from "./document.js";
import { readTable, tableText } from "./fields.js";

const FURTHER_TABLES = [{ name: "sprint", text: "8, 7, 6, 5, 4, 3, 2, 1" }, { name: "pole", text: "1" }];

/** Each usual table as the value and the label of a menu's item. */
export const USUAL_CHOICES = USUAL_TABLES.map(([name, points]) => [tableText(points), `${name}: ${tableText(points.slice(0, 3))}…`]);

/** @param {{table: {name: string, text: string}}} props Says how a table was understood. */
function Reading({ table }) {
  try {
    const points = readTable(table);
    return html`<p class="note">${points[0]} for first place${points.length > 1 && `, down to ${points.at(-1)} after ${count(points.length, "place")}`}</p>`;
  } catch (mistake) {
    return html`<p class="note error">Not understood: ${/** @type {Error} */ (mistake).message}</p>`;
  }
}

/** @param {{draft: Draft}} props */
export function Scoring({ draft: { fields, change } }) {
  const tables = rowChanges(fields.tables, (rows) => change({ tables: rows }));
  const [newName, setNewName] = useState("");
  const isFree = (/** @type {string} */ name) => name && name !== NO_POINTS && !fields.tables.some((table) => table.name === name);
  const isUsed = (/** @type {string} */ name) => fields.rounds.some(({ sessions }) => sessions.some(({ points }) => points === name));
  function addOwn() {
    tables.add({ name: newName.trim(), text: "" });
    setNewName("");
  }
  /** @type {(part: "bonus" | "within" | "classified" | "best" | "bestForTeams", label: string, placeholder: string) => unknown} */
  const number = (part, label, placeholder) => html`
    <${Labelled} label=${label}>
      <${Text} name=${part} inputmode="decimal" placeholder=${placeholder} value=${fields[part]} set=${(/** @type {string} */ text) => change({ [part]: text })} />
    <//>`;
  return html`
    <${Panel} id="scoring" title="Points">
      <div class="padded stack">
        ${fields.tables.map((table, i) => html`
          <div key=${table.name} class="points-table">
            <b class="clip">${table.name}</b>
            <${Text} aria-label="Points of the table ${table.name}" placeholder="10, 6, 4" ...${tables.bind(i, "text")} />
            ${table.name === "race"
              ? html`<${Select} aria-label="A usual table" choices=${[["", "Your own"], ...USUAL_CHOICES]} value=${USUAL_CHOICES.some(([text]) => text === table.text) ? table.text : ""}
                  onInput=${withValue((text) => tables.update(i, { text }))} />`
              : html`<${SignButton} label=${isUsed(table.name) ? "A session scores by this table" : "Remove this table"} disabled=${isUsed(table.name)} onClick=${() => tables.remove(i)} />`}
            <${Reading} table=${table} />
          </div>`)}
        <${Form} class="line wrap" onSubmit=${addOwn}>
          ${FURTHER_TABLES.filter(({ name }) => isFree(name)).map((table) => html`<button type="button" class="button" onClick=${() => tables.add(table)}>Add ${table.name}</button>`)}
          <${Text} aria-label="Name of another table" placeholder="Another table’s name" value=${newName} set=${setNewName} />
          <button class="button" disabled=${!isFree(newName.trim())}>Add</button>
        <//>
        <div class="numbers">
          ${number("bonus", "Points for the fastest lap", "None")}
          ${number("within", "If it finishes in the top", "Any place")}
          ${number("classified", "Retired drivers score after, in % of the laps", "Never")}
          ${number("best", "Best rounds that count", "All")}
          ${number("bestForTeams", "Best rounds for teams", "All")}
        </div>
      </div>
    <//>`;
}
