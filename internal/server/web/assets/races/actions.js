// What can be done with one race.

/** @import { Race, Show } from "../../racefeed.js" */

import { changeGraphic } from "../control/api.js";
import { useChosenRace } from "../control/results.js";
import { address, delayedAddress } from "../lib/daemon.js";
import { call } from "../lib/key.js";
import { isRace, kindName } from "../lib/session.js";
import { Form, withValue } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { PictureButton } from "../ui/picture-button.js";
import { html, useState } from "../ui/preact.js";
import { toast } from "../ui/toast.js";

const SHOW_MS = 2000;

/** @param {{race: Race}} props The daemon names the files. */
export const Downloads = ({ race }) => ["csv", "json"].map((format) => html`
  <a class="button small" download="" href=${delayedAddress("v1/results", { race: race.key, format })}>${format.toUpperCase()}</a>`);

/** The key of the race whose results are on air, if they are of a chosen race, and the function that changes it. */
export function useOnAir(/** @type {boolean} */ wanted) {
  /** @type {() => Promise<Show | undefined>} */
  const load = async () => (wanted ? (await call("GET", "v1/show")).data : undefined);
  const [show, refresh] = usePoll(load, SHOW_MS, [wanted]);
  /** @param {string} [race] With none, the graphic is handed back. */
  async function put(race) {
    await changeGraphic("results", { on: race ? true : null, options: { race: race ?? null, feed: null, run: null } });
    refresh();
  }
  const { race } = useChosenRace(show);
  return { key: show?.graphics.results.on ? race?.key : undefined, put };
}

/** @param {{race: Race, onAir: ReturnType<typeof useOnAir>}} props */
export function OnAirButton({ race, onAir }) {
  const isOn = onAir.key === race.key;
  return html`
    <button class="button small on-air" aria-pressed=${isOn} onClick=${() => onAir.put(isOn ? undefined : race.key)}>${isOn ? "Take off air" : "Put on air"}</button>`;
}

/** @param {{race: Race, onRenamed: () => void}} props */
function Rename({ race, onRenamed }) {
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const [sending, setSending] = useState(false);
  const name = typed?.trim();
  async function submit() {
    setSending(true);
    const { error } = await call("POST", "v1/rulings", { race: race.key }, { kind: "rename", name });
    setSending(false);
    toast(error);
    if (!error) onRenamed();
  }
  return html`
    <${Form} class="line rename" onSubmit=${submit}>
      <input aria-label="Name of the session" placeholder=${kindName(race)} autocomplete="off" value=${typed ?? race.name ?? ""} onInput=${withValue(setTyped)} />
      <button class="button small" disabled=${sending || !name || name === race.name}>Rename</button>
    <//>`;
}

/** @param {{race: Race, recorded: boolean, onChange: () => void, children?: import("../ui/preact.js").Children}} props */
export const MoreActions = ({ race, recorded, onChange, children }) => html`
  <div class="actions">
    <${Rename} key=${race.name} race=${race} onRenamed=${onChange} />
    ${recorded && html`<a class="button small review" href=${address("review", { race: race.key })}>Review</a>`}
    <${PictureButton} graphic="results" options=${{ race: race.key }}>Save results as picture<//>
    ${isRace(race) && html`<${PictureButton} graphic="grid" options=${{ race: race.key }}>Save grid as picture<//>`}
    ${children}
  </div>`;
