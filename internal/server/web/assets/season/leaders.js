// The first three of a championship.

import { splitName } from "../../racefeed.js";
import { count, dotted, pointsText } from "../lib/words.js";
import { html } from "../ui/preact.js";
import { Flag, Picture } from "./pictures.js";

/** @param {{of: string, entries: import("./standings.js").ColouredEntry[]}} props */
export const Leaders = ({ of, entries }) => html`
  <ol class="leaders">
    ${entries.slice(0, 3).map((entry) => {
      const [given, surname] = of === "teams" ? ["", entry.name] : splitName({ id: entry.name, ...entry });
      return html`
        <li key=${entry.name} class="panel" style=${{ "--team": entry.colour }}>
          <b class="place">${entry.pos}</b>
          <div class="who">
            <span class="clip">${given}</span>
            <b>${surname}</b>
            <small><${Flag} country=${entry.country} /><span class="clip">${dotted(of === "drivers" && entry.team, count(entry.wins || undefined, "win"))}</span></small>
          </div>
          ${of === "teams" ? html`<${Picture} class="logo" file=${entry.logo} />` : html`<${Picture} class="photo" file=${entry.photo} />`}
          <p class="total"><b>${pointsText(entry.points)}</b><small>${entry.points === 1 ? "point" : "points"}</small></p>
        </li>`;
    })}
  </ol>`;
