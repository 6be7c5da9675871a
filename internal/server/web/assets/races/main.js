// The page of races. Anyone may read the list, and the control key adds what changes a race.

/** @import { ListedRace } from "./list.js" */

import { address } from "../lib/daemon.js";
import { takeKeyFromAddress } from "../lib/key.js";
import { Lock, useAccess } from "../ui/access.js";
import { NotKept, PageHeader } from "../ui/layout.js";
import { Pages } from "../ui/operator.js";
import { html, render, useState } from "../ui/preact.js";
import { Toast } from "../ui/toast.js";
import { Downloads, MoreActions, OnAirButton, useOnAir } from "./actions.js";
import { Correct } from "./correct.js";
import { Import } from "./import.js";
import { RaceList } from "./list.js";

/** The race that is being corrected, if the address names one. */
const corrected = new URLSearchParams(location.search).get("race");

/** @param {{operator: boolean, onAir: ReturnType<typeof useOnAir>, stored: string}} props `stored` is the race that was last imported here. */
function Races({ operator, onAir, stored }) {
  const [expanded, setExpanded] = useState("");
  const [changes, setChanges] = useState(0);
  /** @param {ListedRace} race */
  const actions = (race) => html`
    <${Downloads} race=${race} />
    ${operator && html`
      <a class="button small correct" href=${address("races", { race: race.key })}>Correct</a>
      <${OnAirButton} race=${race} onAir=${onAir} />
      <button class="button small more" aria-expanded=${expanded === race.key} onClick=${() => setExpanded(expanded === race.key ? "" : race.key)}>More</button>
      ${expanded === race.key && html`<${MoreActions} race=${race} recorded=${!!race.recording} onChange=${() => setChanges(changes + 1)} />`}`}`;
  return html`
    ${stored && html`<p id="stored" class="note" role="status">The result is stored, and listed by its date. <a href=${address("races", { race: stored })}>Open it</a></p>`}
    <section class="panel races padded"><${RaceList} actions=${actions} version=${`${changes} ${stored}`} /></section>`;
}

function Page() {
  const [access, recheck] = useAccess();
  const [unlocking, setUnlocking] = useState(hadKey || !!corrected);
  const [{ importing, stored }, setImport] = useState({ importing: false, stored: "" });
  const operator = !!access?.open;
  const onAir = useOnAir(operator);
  const showImport = (/** @type {boolean} */ shown) => () => setImport({ importing: shown, stored: "" });
  // What was typed is only ever hidden, so that it outlasts a restart that changes the key.
  const forOperator = access?.daemon && (corrected
    ? html`<${Correct} raceKey=${corrected} onAir=${onAir} replay=${access.daemon.replay} />`
    : importing && html`<${Import} onClose=${showImport(false)} onStored=${(/** @type {string} */ key) => setImport({ importing: false, stored: key })} />`);
  return html`
    <${PageHeader} title="Races">
      ${access?.unreachable && html`<span class="pill" role="status" data-tone="loss">racefeedd is not answering</span>`}
      <div class="end">
        ${operator && !corrected && !importing && html`<button id="begin-import" class="button primary" onClick=${showImport(true)}>Import a result</button>`}
        ${access?.locked && !unlocking && html`<button id="unlock" class="button" onClick=${() => setUnlocking(true)}>Enter the control key</button>`}
      </div>
    <//>
    ${operator && html`<${Pages} />`}
    ${access && unlocking && html`<${Lock} title="Changing a race needs the control key" access=${access} recheck=${recheck} />`}
    <${Toast} />
    <${NotKept} not_kept=${access?.daemon?.not_kept} />
    ${forOperator && html`<div class="page" hidden=${!operator}>${forOperator}</div>`}
    ${access && !corrected && html`<main class="page"><${Races} operator=${operator} onAir=${onAir} stored=${stored} /></main>`}`;
}

const hadKey = takeKeyFromAddress();
render(html`<${Page} />`, document.body);
