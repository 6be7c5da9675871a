// The points that were given or taken away by hand, and why.

import { Panel } from "../ui/layout.js";
import { html } from "../ui/preact.js";
import { roundName, signed } from "./standings.js";

/** @param {{rounds: import("./standings.js").Round[], entries: import("./standings.js").Entry[]}} props */
export function Adjustments({ rounds, entries }) {
  const all = entries.flatMap(({ name, adjustments = [] }) => adjustments.map(({ round = 0, ...rest }) => ({ name, round, ...rest })));
  // Points that were carried in need no explaining, and the whole field may have them.
  const listed = all.filter(({ round, reason }) => round || reason).sort((a, b) => a.round - b.round);
  return listed.length > 0 && html`
    <${Panel} title="Adjustments">
      <ul class="adjustments">
        ${listed.map(({ name, points, round, reason }) => html`
          <li>
            <b data-tone=${points < 0 ? "loss" : "gain"}>${signed(points)}</b>
            <p><b>${name}</b> <small>${round ? roundName(rounds, round - 1) : "Before the first round"}</small><span>${reason}</span></p>
          </li>`)}
      </ul>
    <//>`;
}
