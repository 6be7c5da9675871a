// A card that features one racer or team: a step of a podium, the pole sitter or the leader of a championship.

/** @import { Identity } from "../../racefeed.js" */

import { splitName } from "../../racefeed.js";
import { el, setData, setText } from "../lib/dom.js";
import { logoImage } from "../overlay/logo.js";
import { countryFlag, portrait } from "../overlay/portrait.js";
import { textWidth } from "../overlay/text-width.js";

/**
 * @typedef {object} Billing What a card says besides who it is.
 * @property {string} [label] Such as "Pole position".
 * @property {number} [pos]
 * @property {string | number} [figure] A time, or points.
 * @property {string} [note] Follows the figure, in small print.
 */

/** @param {string} className */
export function hero(className) {
  const [face, flag, logo] = [portrait(), countryFlag(), logoImage("team-logo")];
  const [label, given, surname] = [el("b", "billing clip"), el("span", "given clip"), el("b", "surname clip")];
  const [number, team] = [el("b", "number clip"), el("span", "team clip")];
  const [pos, figure, note] = [el("b", "place"), el("b", "time"), el("span", "note clip")];
  const who = el("div", "honoured", label, given, surname, el("div", "entry", flag.element, number, team, logo.element));
  const element = el("li", `hero ${className}`, face.element, el("div", "caption", who, pos, el("div", "figure", figure, note)));
  return {
    element,

    /** @type {(row: Identity, colours: import("../lib/identity.js").Palette, billing: Billing) => void} */
    update(row, colours, billing) {
      const [first, last] = splitName(row);
      setData(element, "id", row.id);
      setData(element, "pos", String(billing.pos ?? ""));
      colours.paint(element, row);
      face.set(row.photo);
      flag.set(row.country);
      logo.set(row.logo);
      setText(label, billing.label);
      setText(given, first);
      setText(surname, last);
      // The style sheet shrinks a name by this, to fit the card's room.
      surname.style.setProperty("--ems", String(textWidth(last.toUpperCase(), 700) || 1));
      setText(number, row.number && `#${row.number}`);
      setText(team, row.team === row.name ? "" : row.team);
      setText(pos, billing.pos);
      setText(figure, billing.figure);
      setText(note, billing.note);
    },
  };
}
