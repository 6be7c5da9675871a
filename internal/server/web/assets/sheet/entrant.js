// Who a line of a table is about, as the results and the standings show it.

import { splitName } from "../../racefeed.js";
import { el, setText } from "../lib/dom.js";
import { logoImage } from "../overlay/logo.js";
import { countryFlag } from "../overlay/portrait.js";

/** @typedef {import("../../racefeed.js").Identity} Identity */

/** @param {HTMLElement[]} labels They follow the name. */
export function entrantCells(...labels) {
  const [flag, logo] = [countryFlag(), logoImage("team-logo")];
  const [given, surname, team] = [el("span", "given clip"), el("b", "surname clip"), el("span", "team clip")];
  return {
    elements: [el("span", "nation", flag.element), el("div", "who", given, surname, ...labels), el("div", "entrant", team, logo.element)],

    /** @param {Identity} row */
    update(row) {
      const [first, last] = splitName(row);
      flag.set(row.country);
      setText(given, first);
      setText(surname, last);
      setText(team, row.team === row.name ? "" : row.team);
      logo.set(row.logo);
    },
  };
}

/**
 * Gives a table the columns that its field has something for.
 * @param {HTMLElement} table
 * @param {Identity[]} field
 */
export function showEntrantColumns(table, field) {
  table.classList.toggle("with-flags", field.some((row) => row.country));
  table.classList.toggle("with-teams", field.some((row) => row.team && row.team !== row.name));
}
