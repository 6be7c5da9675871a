// One race, with its classification as it stands beside the stewards' desk.

/** @import { Results } from "../../racefeed.js" */

import { Desk } from "../control/desk.js";
import { useDraft } from "../control/draft.js";
import { address } from "../lib/daemon.js";
import { call } from "../lib/key.js";
import { dotted } from "../lib/words.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html } from "../ui/preact.js";
import { Downloads, MoreActions, OnAirButton } from "./actions.js";
import { Classification } from "./classification.js";
import { raceDate, raceMark, raceTitle } from "./words.js";

/** Another steward may rule at any time. */
const REFRESH_MS = 3000;

/** @param {{raceKey: string, onAir: ReturnType<typeof import("./actions.js").useOnAir>, replay?: boolean}} props */
export function Correct({ raceKey, onAir, replay }) {
  /** @type {import("../lib/poller.js").Load<{data?: Results, error?: string}>} */
  const load = async (before) => ({ data: before?.data, ...(await call("GET", "v1/results", { race: raceKey })) });
  const [{ data, error } = {}, refresh] = usePoll(load, REFRESH_MS, [raceKey]);
  const draft = useDraft(raceKey);
  const back = html`<a id="all-races" href=${address("races")}>All races</a>`;
  if (!data) return error && html`<p class="panel race-heading" role="alert"><span class="error">That race cannot be opened: ${error}.</span><span class="note">${back}</span></p>`;

  const { race, results } = data;
  const [mark, onChange] = [raceMark(race), () => refresh()];
  return html`
    <section class="panel race-heading">
      <div>
        <h2 id="race-title">${raceTitle(race)}</h2>
        <p class="note">${dotted(raceDate(race), `Run ${race.run}`)} · ${back}</p>
      </div>
      <${MoreActions} race=${race} recorded=${race.t_ms !== undefined} onChange=${onChange}>
        <${Downloads} race=${race} /><${OnAirButton} race=${race} onAir=${onAir} />
      <//>
    </section>
    <div class="beside">
      <${Panel} title="Classification" aside=${html`<b id="race-mark" data-tone=${mark?.tone}>${mark?.text}</b>`}>
        <${Classification} race=${race} results=${results} picked=${draft.fields.racer} onPick=${draft.pickRacer} />
      <//>
      <${Desk} draft=${draft} racers=${results} clockMs=${race.t_ms} replay=${replay} onChange=${onChange} />
    </div>`;
}
