// A racer's photo, position, name and team, as the battle and the driver display show them.

import { splitName } from "../../racefeed.js";
import { el, setData, setText } from "../lib/dom.js";
import { showTyre } from "../lib/identity.js";
import { count } from "../lib/words.js";
import { logoImage } from "./logo.js";
import { countryFlag } from "./portrait.js";

/**
 * Fills an element, and returns the function that updates it.
 * @param {HTMLElement} element
 * @param {{tyreAge?: boolean}} [extras]
 */
export function nameplate(element, { tyreAge = false } = {}) {
  const pos = el("b", "pos");
  const [given, surname] = [el("span", "given clip"), el("b", "surname clip")];
  const [number, group, team] = [el("b", "number clip"), el("span", "chip clip"), el("span", "team clip")];
  const [tyre, age] = [el("span", "tyre"), el("span", "age")];
  const [photo, flag] = [logoImage("photo"), countryFlag()];
  const who = el("div", "who", el("div", "name", given, surname), el("div", "entry", flag.element, number, group, team));
  element.append(el("div", "plate", photo.element, pos, who, el("div", "rubber", tyre, age)));

  /**
   * @param {import("../../racefeed.js").Row} row
   * @param {import("../lib/identity.js").Palette} colours
   */
  return (row, colours) => {
    const [first, last] = splitName(row);
    setData(element, "id", row.id);
    colours.paint(element, row);
    photo.set(row.photo);
    flag.set(row.country);
    setText(pos, row.class_pos ?? row.pos);
    setText(given, row.name.length > 20 ? "" : first);
    setText(surname, last);
    surname.classList.toggle("long", last.length > 16);
    setText(number, row.number && `#${row.number}`);
    setText(group, row.class_pos ? row.class : "");
    setText(team, row.team);
    showTyre(tyre, row.tyre);
    setText(age, tyreAge ? count(row.tyre_laps, "lap") : "");
  };
}
