// The games that have been added, and whether each answers.

import { diagnoseConnection } from "../home/diagnosis.js";
import { call } from "../lib/key.js";
import { dotted } from "../lib/words.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";
import { toast } from "../ui/toast.js";

/** @typedef {import("../home/problems.js").Connection & {id: string, fixed?: boolean}} Game `fixed` says that --connect names it. */

/** @param {{id: string, refresh: () => void}} props It asks first, since the game may be on air. */
function Remove({ id, refresh }) {
  const [asking, setAsking] = useState(false);
  async function remove() {
    setAsking(false);
    toast((await call("DELETE", `v1/games/${id}`)).error);
    refresh();
  }
  // Keep comes up under the pointer, so that a double click removes nothing.
  return html`
    <div class="line">
      ${asking && html`<button class="button confirm" onClick=${remove}>Stop timing it</button>`}
      <button class="button remove" onClick=${() => setAsking(!asking)}>${asking ? "Keep" : "Remove"}</button>
    </div>`;
}

/** @param {{game: Game, refresh: () => void}} props */
function Row({ game, refresh }) {
  const { level, headline, detail } = diagnoseConnection(game);
  // The home page waits for cars on track. Here an answer is enough.
  const answers = !game.problem && game.ago_ms !== undefined;
  return html`
    <li data-level=${answers ? "good" : level}>
      <div class="what">
        <b role="status">${headline}</b>
        <p>${detail}</p>
        <p class="note">${dotted(game.feed && `Feed ${game.feed}`, game.fixed ? "Named by --connect, so it cannot be removed here" : "")}</p>
      </div>
      ${!game.fixed && html`<${Remove} id=${game.id} refresh=${refresh} />`}
    </li>`;
}

/** @param {{games: Game[], refresh: () => void}} props */
export const GameList = ({ games, refresh }) => html`
  <${Panel} title="Your games">
    <ul id="games" class="games">${games.map((game) => html`<${Row} key=${game.id} game=${game} refresh=${refresh} />`)}</ul>
    ${!games.length && html`<p id="no-games" class="note padded">No game has been added yet.</p>`}
  <//>`;
