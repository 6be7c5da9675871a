// The switch of each graphic.

/** @import { Show } from "../../racefeed.js" */
/** @import { Manifest } from "../overlay/catalogue.js" */
/** @import { ChosenRace } from "./results.js" */

import { dotted } from "../lib/words.js";
import { html } from "../ui/preact.js";
import { changeGraphic } from "./api.js";
import { useShortcuts } from "./shortcuts.js";

/** @param {ChosenRace} chosen */
function resultsOf({ isChosen, race }) {
  if (!isChosen) return "Present race";
  return race ? dotted(`Run ${race.run}`, race.track) : "Earlier race";
}

/** Each of these has a graphic, in the order of the switches. */
const KEYS = "1234567890";

/**
 * @typedef {object} Props
 * @property {Show} show
 * @property {ChosenRace} chosen
 * @property {Manifest[]} graphics
 * @property {string[]} [missing] The graphics that are switched on, and cannot be shown until their folders are back in order.
 */

/** @param {string} name */
const missingTile = (name) => html`
  <div key="missing ${name}" class="tile missing" data-graphic=${name}>
    <p><b>${name}</b><small>Missing or broken. It goes back on air once it is fixed.</small></p>
    <button class="hand-back" onClick=${() => changeGraphic(name, { on: null })}>Switch off</button>
  </div>`;

/** @param {Props} props */
export function Switches({ show, chosen, graphics, missing = [] }) {
  // The show, the manifests and the missing graphics each arrive in their own time.
  const present = graphics.filter(({ name }) => show.graphics[name]);
  // It says on or off, and not toggle, so that two operators who press at once do not undo each other.
  const flip = (/** @type {string} */ name) => () => changeGraphic(name, { on: !show.graphics[name].on });
  useShortcuts(Object.fromEntries(present.slice(0, KEYS.length).map(({ name }, i) => [KEYS[i], flip(name)])));
  const tiles = present.map(({ name, title }, i) => {
    const { on, auto, standby } = show.graphics[name];
    const status = dotted(on ? "On" : standby ? "Flags and rulings" : "Off", name === "results" && resultsOf(chosen));
    return html`
      <div key=${name} class="tile" data-graphic=${name}>
        <button class="switch" aria-pressed=${on} onClick=${flip(name)}>
          <b class="clip" title=${title}>${title}</b><small>${status}</small>${KEYS[i] && html`<kbd>${KEYS[i]}</kbd>`}
        </button>
        <button class="hand-back" disabled=${auto || !show.auto} onClick=${() => changeGraphic(name, { on: null })}>
          ${auto ? "Automatic" : show.auto ? "Hand back" : "Manual"}
        </button>
      </div>`;
  });
  return html`<div class="switches">${tiles}${missing.filter((name) => !show.graphics[name]).map(missingTile)}</div>`;
}
