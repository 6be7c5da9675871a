// The Games page: the games that racefeedd connects to, and a form to add one.

import { address } from "../lib/daemon.js";
import { call } from "../lib/key.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { renderPage } from "../ui/operator.js";
import { html } from "../ui/preact.js";
import { AddGame } from "./add.js";
import { GameList } from "./list.js";

const REFRESH_MS = 500;

/**
 * The answer of /v1/games.
 * @typedef {{games: import("./list.js").Game[], kinds: import("./add.js").Kind[], not_kept?: string, warning?: string}} Listing
 */

/** @type {import("../lib/poller.js").Load<Listing>} */
const loadListing = async () => (await call("GET", "v1/games")).data;

function Games() {
  const [listing, refresh] = usePoll(loadListing, REFRESH_MS);
  if (!listing) return null;
  const { games, kinds, not_kept, warning } = listing;
  return html`
    ${warning && html`<p id="games-warning" class="error" role="alert">${warning}</p>`}
    <${GameList} games=${games} refresh=${refresh} />
    <${Panel} title="Add a game">
      <${AddGame} kinds=${kinds} kept=${!not_kept} refresh=${refresh} />
    <//>
    <p class="note">
      Any other game sends to racefeedd by itself, and need not be added.
      The <a href=${address("")}>home page</a> says where it must send, and whether it is heard.
    </p>`;
}

renderPage("Games", ({ daemon }) =>
  daemon.replay ? html`<p class="panel lock">This is a replay, which connects to no game. To add one, start racefeedd without replay.</p>` : html`<${Games} />`);
