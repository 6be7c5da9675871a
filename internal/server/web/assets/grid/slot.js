// One racer's place on the grid.

import { splitName } from "../../racefeed.js";
import { el, setData, setText } from "../lib/dom.js";
import { showTyre } from "../lib/identity.js";
import { logoImage } from "../overlay/logo.js";
import { countryFlag, portrait } from "../overlay/portrait.js";

export function gridSlot() {
  const pos = el("b", "place");
  const [given, surname] = [el("span", "given clip"), el("b", "surname clip")];
  const [number, group, team] = [el("b", "number clip"), el("span", "chip clip"), el("span", "team clip")];
  const [logo, tyre] = [logoImage("team-logo"), el("span", "tyre")];
  const [face, flag, lap] = [portrait(), countryFlag(), el("b", "time")];
  const who = el("div", "who", el("div", "name", given, surname), el("div", "entry", flag.element, number, group, team));
  const element = el("li", "starter", pos, face.element, who, logo.element, tyre, lap);
  return {
    element,

    /**
     * @param {import("../../racefeed.js").Row} row
     * @param {{withClass: boolean, withTyre: boolean, time: string}} wanted
     */
    update(row, { withClass, withTyre, time }) {
      const [first, last] = splitName(row);
      setData(element, "id", row.id);
      setText(pos, row.pos);
      setText(given, first);
      setText(surname, last);
      surname.classList.toggle("long", last.length > 22);
      setText(number, row.number && `#${row.number}`);
      setText(group, withClass && row.class_pos ? row.class : "");
      setText(team, row.team === row.name ? "" : row.team);
      face.set(row.photo);
      flag.set(row.country);
      setText(lap, time);
      logo.set(row.logo);
      showTyre(tyre, withTyre ? row.tyre : "");
    },
  };
}
