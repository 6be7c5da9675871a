// How a racer is coloured, and how its class and its tyres are shown.

/** @import { Identity, Row } from "../../racefeed.js" */

import { setText } from "./dom.js";

const CLASS_COLOURS = 6;
/** For a game that sends no colours. They are spread far apart to the eye, and each is light enough for dark text. */
const SPARE_COLOURS = [
  "#b86b6b", "#f90b0b", "#d79c88", "#fdc3af", "#b88b6b", "#f9771a", "#fba365", "#d6963d",
  "#c27305", "#efb506", "#fbe574", "#a19836", "#b8b86b", "#fdfdbe", "#dbef06", "#cad788",
  "#afd105", "#87b305", "#698641", "#62a136", "#befc92", "#049504", "#05c205", "#0bf90b",
  "#71ef7b", "#71d089", "#06e04e", "#83fcc9", "#6bb89e", "#94dbc3", "#05b379", "#1d8b79",
  "#05d1d1", "#06efef", "#39a3ac", "#aff7fd", "#7dbed4", "#0587b3", "#38b9fa", "#92d9fc",
  "#1e93e6", "#1a77f9", "#7496fb", "#a1b8fd", "#757bbd", "#a79fd1", "#7e65fb", "#ac74fb",
  "#9966cc", "#c792fc", "#debefd", "#b938fa", "#d355ec", "#f074fb", "#f90bf9", "#c44fbb",
  "#bd75ab", "#f91ac1", "#fb65bc", "#fc92d0", "#f91a8a", "#e3abc2", "#d94a6e", "#ef7186",
];
const COMPOUNDS = ["soft", "medium", "hard", "intermediate", "wet"];

/**
 * Such as "GTD · 3", in a field that has classes.
 * @param {Row} row
 */
export const classAndPlace = (row) => (row.class_pos ? `${row.class} · ${row.class_pos}` : "");

/**
 * The colours of one field's racers and classes.
 * @param {(Identity & Pick<Row, "class_pos">)[]} standings
 */
export function palette(standings) {
  // By name, so that a class keeps its colour whoever leads.
  const classes = [...new Set(standings.flatMap((row) => (row.class_pos && row.class ? [row.class] : [])))].sort().reverse();
  /** @param {Identity} racer */
  const ofClass = (racer) => {
    const i = classes.indexOf(racer.class ?? "");
    return i < 0 ? undefined : `var(--class-${(i % CLASS_COLOURS) + 1})`;
  };
  const invented = inventColours(standings.some((row) => row.color) ? [] : standings);
  /** @param {Identity} racer */
  const ofRacer = (racer) => racer.color ?? ofClass(racer) ?? invented.get(racer.id) ?? "var(--no-team)";
  return {
    classes,
    ofRacer,
    /** Gives an element --team, --on-team and --class. */
    paint(/** @type {HTMLElement} */ element, /** @type {Identity} */ racer) {
      element.style.setProperty("--team", ofRacer(racer));
      element.style.setProperty("--on-team", racer.color && isDark(racer.color) ? "#fff" : "#0b0d12");
      element.style.setProperty("--class", ofClass(racer) ?? "");
    },
  };
}

/** @typedef {ReturnType<typeof palette>} Palette */

/**
 * A colour for each racer, by its id. It goes by the team, or else by the racer's name, since ids change between sessions.
 * @param {Identity[]} racers
 */
function inventColours(racers) {
  /** @type {Map<string, string>} */
  const owners = new Map();
  const seen = new Set();
  for (const { id, name = id, team } of [...racers].sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const owner = (team ?? name).toLowerCase().replace(/\s/g, "");
    // Teammates share a colour, but namesakes do not.
    owners.set(id, !team && seen.has(owner) ? `${owner} ${id}` : owner);
    seen.add(owner);
  }
  const colours = shareColours([...new Set(owners.values())].sort());
  return new Map([...owners].map(([id, owner]) => [id, colours.get(owner)]));
}

/**
 * Each name gets the colour that it hashes to. Where two want the same, the later one waits until all have had their
 * choice, and then tries the next colour. So a newcomer can only change the colour of someone who wants the same one.
 * @param {string[]} names
 */
function shareColours(names) {
  /** @type {Map<string, string>} */
  const colours = new Map();
  const taken = new Set();
  for (let attempt = 0; colours.size < names.length; attempt++) {
    for (const name of names.filter((each) => !colours.has(each))) {
      const colour = SPARE_COLOURS[(hash(name) + attempt) % SPARE_COLOURS.length];
      if (taken.has(colour)) continue;
      colours.set(name, colour);
      taken.add(colour);
      if (taken.size === SPARE_COLOURS.length) taken.clear();
    }
  }
  return colours;
}

/**
 * A number that is far apart for texts that are nearly the same, such as "Driver 1" and "Driver 2".
 * @param {string} text
 */
function hash(text) {
  const mix = (/** @type {number} */ sum) => Math.imul(sum ^ (sum >>> 15), 0x9e3779b1);
  return mix([...text].reduce((sum, letter) => mix(sum + (letter.codePointAt(0) ?? 0)), 0)) >>> 16;
}

/** @param {string} colour As #rrggbb. */
function isDark(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.19;
}

/** @param {string} [tyre] */
export const tyreInitial = (tyre = "") => (/^c\d$/i.test(tyre) ? tyre.toUpperCase() : ([...tyre.toUpperCase()][0] ?? ""));

/**
 * The colour of a tyre's compound, or nothing for one that is not known.
 * @param {string} [tyre]
 */
export function tyreColour(tyre = "") {
  const name = tyre.toLowerCase();
  const compound = name && COMPOUNDS.find((known) => known.startsWith(name) || name.endsWith(known));
  return compound ? `var(--tyre-${compound})` : "";
}

/**
 * Draws a tyre as its initial in a ring of its compound's colour.
 * @param {HTMLElement} element
 * @param {string} [tyre]
 */
export function showTyre(element, tyre) {
  setText(element, tyreInitial(tyre));
  element.style.setProperty("--compound", tyreColour(tyre));
}
