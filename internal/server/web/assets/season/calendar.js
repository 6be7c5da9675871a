// The season's rounds, with their winners and links to their results.

/** @import { Session, Standings } from "./standings.js" */

import { kindName } from "../lib/session.js";
import { dotted } from "../lib/words.js";
import { Panel } from "../ui/layout.js";
import { html } from "../ui/preact.js";
import { resultsLink } from "./results-link.js";
import { roundName, STATES } from "./standings.js";

/** @param {Session} session */
function sessionLink(session) {
  const { name, kind, state } = session;
  return html`<a class="clip" href=${resultsLink(session)} data-state=${state}>${dotted(name ?? kindName({ kind, phase: "finished" }), STATES[state])}</a>`;
}

/** @param {{standings: Standings}} props */
export const Calendar = ({ standings: { rounds, standings } }) => html`
  <${Panel} id="calendar" title="Rounds">
    <ol class="calendar">
      ${rounds.map(({ sessions = [] }, i) => {
        const winners = standings.filter((entry) => entry.rounds[i]?.place === 1).map(({ name }) => name).join(", ");
        const verb = sessions.some(({ state }) => state === "running") ? "Led" : "Won";
        return html`
          <li>
            <b class="number">${i + 1}</b>
            <div>
              <b class="clip">${roundName(rounds, i)}</b>
              <small>${sessions.length ? winners && `${verb} by ${winners}` : "To come"}</small>
              <p>${sessions.map(sessionLink)}</p>
            </div>
          </li>`;
      })}
    </ol>
  <//>`;
