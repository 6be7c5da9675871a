// The form that imports a result. It shows what was understood before anything is stored.

/** @import { Results } from "../../racefeed.js" */

import { call } from "../lib/key.js";
import { kindName, KINDS } from "../lib/session.js";
import { count, dotted } from "../lib/words.js";
import { Form, Select, useForm } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { Panel, TextList } from "../ui/layout.js";
import { html, useMemo, useState } from "../ui/preact.js";
import { toast } from "../ui/toast.js";
import { Classification } from "./classification.js";
import { raceDate, raceTitle } from "./words.js";

const EXAMPLE = `pos,name,team,laps,time,best_lap
1,Ada Lindqvist,Northlight,20,30:05.120,1:28.617
2,Sam Okafor,Apex,20,+5.2,1:28.902
DNF,Kim Novak,Apex,12,,1:29.450`;
/** How soon a preview is asked for again if the daemon did not answer. */
const RETRY_MS = 2000;

/** @typedef {{status: number, data?: Results & {warnings?: string[]}, error?: string}} Answer */

/** @param {{onClose: () => void, onStored: (key: string) => void}} props */
export function Import({ onClose, onStored }) {
  const { values: { text, name, kind, track, date }, bind } = useForm({ text: "", name: "", kind: "", track: "", date: "" });
  const [file, setFile] = useState(/** @type {File | undefined} */ (undefined));
  const [sending, setSending] = useState(false);
  const body = useMemo(() => file ?? (text.trim() ? new Blob([text]) : undefined), [file, text]);
  /** @type {() => Promise<Answer | undefined>} */
  const load = async () => body && call("POST", "v1/races", { kind, preview: "true" }, body);
  const [preview] = usePoll(load, (answer) => (answer && !answer.status ? RETRY_MS : Infinity), [body, kind]);
  const { data, error } = preview ?? {};
  const started_at = date ? new Date(date).toJSON() : undefined;
  const race = data && { ...data.race, name: name.trim() || data.race.name, track: track.trim() || data.race.track, started_at: started_at ?? data.race.started_at };

  /** @param {{currentTarget: HTMLInputElement}} event */
  async function upload({ currentTarget: input }) {
    const picked = input.files?.[0];
    // A copy is what gets stored even if the file changes after its preview.
    if (picked) setFile(new File([await picked.arrayBuffer()], picked.name));
    // The same file can then be picked again, once it has been fixed.
    input.value = "";
  }
  async function store() {
    setSending(true);
    const answer = await call("POST", "v1/races", { name, kind, track, started_at }, body);
    toast(answer.error);
    // The button stays disabled once that has worked, since a second press would store a second race.
    if (answer.data) onStored(answer.data.race.key);
    else setSending(false);
  }

  return html`
    <${Panel} title="Import a result" aside=${html`<button class="button small" onClick=${onClose}>Cancel</button>`}>
      <${Form} id="import" class="import padded" onSubmit=${store}>
        <p class="note">
          Paste a table with the columns <b>pos</b> and <b>name</b>, and any of number, team, class, laps, time, best_lap and status. Or choose
          a CSV file, or a file from the results folder of an Assetto Corsa or Competizione server.
        </p>
        ${!file && html`<textarea id="import-text" rows="6" aria-label="Table" spellcheck=${false} placeholder=${EXAMPLE} ...${bind("text")} />`}
        <div class="line">
          <label class="button upload">Choose a file <input id="import-file" type="file" onChange=${upload} /></label>
          ${file && html`<span class="clip">${file.name}</span><button type="button" class="button small" onClick=${() => setFile(undefined)}>Remove</button>`}
        </div>
        <div class="options">
          <label>Track <input id="import-track" placeholder=${data?.race.track} autocomplete="off" ...${bind("track")} /></label>
          <label>Name of the session <input id="import-name" placeholder=${data?.race.name} autocomplete="off" ...${bind("name")} /></label>
          <label>Kind <${Select} id="import-kind" choices=${[["", "As the file says, or else a race"], ...Object.entries(KINDS)]} ...${bind("kind")} /></label>
          <label>Started <input id="import-date" type="datetime-local" ...${bind("date")} /></label>
        </div>
        <p id="import-error" class="error" role="alert">${error}</p>
        ${race && html`
          <p id="understood"><b>${raceTitle(race)}</b> · ${dotted(race.name && race.name !== kindName(race) && kindName(race), raceDate(race) || "dated now", count(data.results.length, "racer"))}</p>
          <${TextList} id="import-warnings" class="doubts" items=${data.warnings ?? []} />
          <${Classification} race=${race} results=${data.results} />`}
        <div class="line"><button id="store" class="button primary" disabled=${!data || sending}>Store this result</button></div>
      <//>
    <//>`;
}
