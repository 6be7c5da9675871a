// The look of a page or a graphic: the league's, unless its own options say otherwise.

import { el, setData } from "../lib/dom.js";
import { textOn } from "./accent.js";
import { userFile } from "./graphic.js";
import { RETRY_MS } from "./logo.js";

/**
 * Lays sets of options over the league's look. A later set wins, unless its value is empty.
 * @param {Record<string, string> | undefined} look
 * @param {(Record<string, string> | undefined)[]} sets
 * @returns {Record<string, string>}
 */
export function withLook(look, ...sets) {
  const entries = [look, ...sets].flatMap((set) => Object.entries(set ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => value?.trim()));
}

/** The options in the page's address. Of two with one name, the first counts. */
export const urlOptions = () => Object.fromEntries([...new URLSearchParams(location.search)].reverse());

/**
 * The CSS colour that an accent means, or "" if it means none.
 * @param {string} [accent] Hex without the #, or any CSS colour.
 */
const colourOf = (accent = "") => [`#${accent}`, accent].find((value) => CSS.supports("color", value)) ?? "";

/**
 * Gives a graphic a theme and an accent colour. Without one, it takes the page's.
 * @param {HTMLElement} element
 * @param {string | undefined} theme
 * @param {string} [accent]
 */
export function applyLook(element, theme, accent) {
  const colour = colourOf(accent);
  setData(element, "theme", theme);
  element.style.setProperty("--accent", colour);
  element.style.setProperty("--on-accent", colour && textOn(colour, theme));
}

/** Suits the text to the page's accent, wherever that was set. A user's own --on-accent still wins. */
const suitTextToAccent = () => document.documentElement.style.setProperty("--readable-on-accent", textOn("var(--accent)"));

// A style sheet can set the accent too: the user's, or the Custom CSS that OBS adds once the page has loaded.
for (const type of ["load", "error"]) document.head.addEventListener(type, suitTextToAccent, { capture: true });
new MutationObserver(suitTextToAccent).observe(document.head, { childList: true });

const styleSheet = Object.assign(el("link"), { rel: "stylesheet" });
let retry = 0;
styleSheet.addEventListener("error", () => {
  clearTimeout(retry);
  // A link that is put into the page again asks for its file again.
  retry = setTimeout(() => styleSheet.isConnected && document.head.append(styleSheet), RETRY_MS);
});
styleSheet.addEventListener("load", () => clearTimeout(retry));

const fontFace = el("style");
let fontRetry = 0;

/**
 * Makes a file the page's font. The built-in one stands in until it has loaded, and for the letters that it lacks.
 * @param {string | undefined} file
 */
function applyFont(file) {
  clearTimeout(fontRetry);
  document.documentElement.style.setProperty("--font", file ? `"League font", "Barlow Semi Condensed", system-ui, sans-serif` : "");
  if (!file) return fontFace.remove();
  // With every weight claimed, the browser does not thicken a font that is already bold.
  fontFace.textContent = `@font-face { font-family: "League font"; font-weight: 100 900; font-display: swap; src: url("${userFile(file)}"); }`;
  document.head.append(fontFace);
  const rule = fontFace.firstChild;
  document.fonts.load(`1em "League font"`).catch(() => {
    if (rule?.isConnected) fontRetry = setTimeout(applyFont, RETRY_MS, file);
  });
}

let pageLook = "";

/**
 * Gives the page its theme, its accent colour, its font and the user's style sheet.
 * @param {import("./options.js").Options} options
 */
export function applyPageLook({ theme, accent, font, css: file }) {
  // The program asks with every state, and measuring the accent waits for the graphics card.
  const look = JSON.stringify([theme, accent, font, file]);
  if (look === pageLook) return;
  pageLook = look;
  setData(document.documentElement, "theme", theme);
  document.documentElement.style.setProperty("--accent", colourOf(accent));
  suitTextToAccent();
  applyFont(font);
  if (!file) return styleSheet.remove();
  if (styleSheet.getAttribute("href") !== `../custom/${file}`) styleSheet.href = `../custom/${file}`;
  if (!styleSheet.isConnected) document.head.append(styleSheet);
}
