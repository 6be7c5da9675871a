// The control room's desk, which follows the present race.

/** @import { State } from "../../racefeed.js" */

import { address } from "../lib/daemon.js";
import { raceLabel } from "../races/words.js";
import { html } from "../ui/preact.js";
import { Desk } from "./desk.js";
import { useDraft } from "./draft.js";
import { useResults } from "./results.js";

/** @param {{state?: State, replay?: boolean}} props */
export function LiveDesk({ state, replay }) {
  const present = state?.race.key ?? "";
  const draft = useDraft(present);
  const isPresent = draft.race === present;
  // The state has no date, and the results of a race change as it is left.
  const [stored, refresh] = useResults(draft.race ? { race: draft.race } : undefined, isPresent);
  const race = isPresent && present && state ? { ...state.race, started_at: stored?.race.started_at } : stored?.race;
  const racers = (isPresent ? state?.standings : stored?.results) ?? [];
  return html`
    <${Desk} draft=${draft} racers=${racers} state=${state} replay=${replay} onChange=${refresh}>
      <div class="desk-race wide" data-earlier=${isPresent ? undefined : "yes"}>
        <b id="desk-race">${race ? raceLabel(race) : !draft.race && "No race is running"}</b>
        <p id="desk-notice" role="status">
          ${isPresent ? draft.lostRacer && "The race has changed, so pick the racer again." : "This is not the present race."}
        </p>
        ${!isPresent && html`
          <button id="to-present" type="button" class="button small" onClick=${draft.goToPresent}>
            ${draft.writing ? "Discard, and go to the present race" : "Go to the present race"}
          </button>`}
        <span class="note"><a id="other-races" href=${address("races")} target="_blank">Correct an earlier race</a></span>
      </div>
    <//>`;
}
