// The stewards' desk: the form that makes a ruling on a race, and that race's rulings and incidents.

/** @import { Identity, Ruling, State } from "../../racefeed.js" */
/** @import { Children } from "../ui/preact.js" */

import { delayedAddress } from "../lib/daemon.js";
import { call } from "../lib/key.js";
import { namesOf } from "../review/incident.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";
import { Incidents } from "./incidents.js";
import { RulingForm, Rulings } from "./rulings.js";

const REFRESH_MS = 1000;

/**
 * @param {object} props
 * @param {import("./draft.js").Draft} props.draft It says which race the desk is on.
 * @param {Identity[]} props.racers That race's. There are none while they are loading.
 * @param {State} [props.state]
 * @param {number} [props.clockMs] The race's clock, on a page that has no state.
 * @param {boolean} [props.replay]
 * @param {() => void} props.onChange Is called once a ruling has been made or withdrawn.
 * @param {Children} [props.children] They go above the form's fields.
 */
export function Desk({ draft, racers, state, clockMs, replay, onChange, children }) {
  const { race } = draft;
  const [error, setError] = useState("");
  const names = namesOf(racers);
  /** @type {() => Promise<Ruling[] | undefined>} */
  const loadRulings = async () => (race ? (await call("GET", "v1/rulings", { race })).data?.rulings : undefined);
  const [rulings = [], refreshRulings] = usePoll(loadRulings, REFRESH_MS, [race]);

  /** @type {(...request: Parameters<typeof call>) => Promise<boolean>} Changes the rulings, and reports whether that worked. */
  async function send(...request) {
    const answer = await call(...request);
    setError(answer.error ? `Not done: ${answer.error}` : "");
    refreshRulings();
    onChange();
    return !answer.error;
  }
  const make = (/** @type {object} */ ruling) => send("POST", "v1/rulings", { race }, ruling);
  const withdraw = (/** @type {number} */ n) => send("DELETE", `v1/rulings/${n}`);
  /** @param {string} id */
  function beginRuling(id) {
    draft.pickRacer(id);
    document.getElementById("reason")?.focus();
  }

  const resultsLink = race && html`<span class="note"><a href=${delayedAddress("timing", { race })} target="_blank">Results on the timing screen</a></span>`;
  return html`
    <${Panel} class="panel desk" title="Stewards’ desk" aside=${resultsLink}>
      <div class="padded">
        <${RulingForm} names=${names} racer=${racers.find(({ id }) => id === draft.fields.racer)} draft=${draft} onMake=${make}>${children}<//>
        <p id="desk-error" class="error" role="alert">${error}</p>
        <h3>Rulings</h3>
        <${Rulings} rulings=${rulings} names=${names} onWithdraw=${withdraw} />
        <h3>Incidents</h3>
        <${Incidents} key=${race} race=${race} state=${state} clockMs=${clockMs} names=${names} replay=${replay} onRule=${beginRuling} />
      </div>
    <//>`;
}
