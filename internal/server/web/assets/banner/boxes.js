// The boxes that a banner is made of. In a style sheet, each is a `.strap`.

import { distinctNames } from "../../racefeed.js";
import { el } from "../lib/dom.js";
import { palette } from "../lib/identity.js";
import { logoImage } from "../overlay/logo.js";
import { textWidth } from "../overlay/text-width.js";

const MOST_CHARACTERS = 200;

/** @param {string} text */
function shorten(text) {
  const characters = [...text];
  return characters.length > MOST_CHARACTERS ? `${characters.slice(0, MOST_CHARACTERS - 1).join("")}…` : text;
}

/**
 * Text of any length and in any script. The more there is, the smaller its font.
 * @param {string} className
 * @param {string} text
 */
function paragraph(className, text) {
  const element = el("p", `passage ${className}`, shorten(text));
  const measure = () => {
    const ems = textWidth(text, 500);
    element.dataset.length = ems > 100 ? "longest" : ems > 45 ? "long" : ems > 20 ? "medium" : "short";
  };
  element.dir = "auto";
  measure();
  document.fonts.ready.then(measure);
  return element;
}

/**
 * @param {string | undefined} file
 * @param {string} className
 */
function logo(file, className) {
  const image = logoImage(className);
  image.set(file);
  return image.element;
}

/**
 * The operator's own words.
 * @param {string} text
 * @param {import("../overlay/options.js").Options} options
 */
export function messageBox(text, options) {
  const title = el("b", "source clip", shorten(options.title ?? ""));
  return el("div", "strap", title, el("div", "body", logo(options.logo, "league-logo"), paragraph("message", text)));
}

/** @param {import("./flags.js").Flag} flag */
export function flagBox({ colour, text }) {
  const element = el("b", "strap signal", text);
  element.dataset.flag = colour;
  return element;
}

/**
 * A penalty or a ruling. One about the whole race names nobody.
 * @param {import("./news.js").Item} item
 * @param {import("../../racefeed.js").Row[]} standings
 */
export function newsBox({ event, source, verdict, tone }, standings) {
  const row = standings.find(({ id }) => id === event.id);
  const name = distinctNames(standings).get(event.id ?? "") ?? "";
  const number = el("b", "number clip", row?.number && !name.startsWith("#") ? `#${row.number}` : "");
  const who = el("div", "who", el("i", "livery"), logo(row?.logo, "team-logo"), number, el("b", "surname clip", name));
  const decision = el("b", "verdict", verdict);
  decision.dataset.verdict = tone;
  const body = el("div", "body", el("div", "", el("div", "headline", ...(event.id ? [who] : []), decision), paragraph("reason", event.reason ?? "")));
  const element = el("div", "strap", el("b", "source", source), body);
  if (row) palette(standings).paint(element, row);
  return element;
}
