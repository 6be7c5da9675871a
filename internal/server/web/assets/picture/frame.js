// The page inside the hidden frame of save.js. It draws a graphic in the league's look, and makes a PNG of it.

import { byId, el } from "../lib/dom.js";
import { identifyParts } from "../overlay/graphic.js";
import { applyPageLook, withLook } from "../overlay/look.js";
import { readOptions } from "../overlay/options.js";
import { domToBlob } from "../third-party/modern-screenshot/modern-screenshot.js";
import { SUBJECTS, need } from "./subjects.js";

/** A field of more than this has its featured racers above it, and not beside it. */
const LONG_FIELD = 30;
/** A file that takes longer than this to load is left out of the picture. */
const PATIENCE_MS = 15_000;

/** @typedef {(graphicName: string, texts: Record<string, string>) => Promise<{png: Blob, name: string}>} TakePicture */

/**
 * Waits until each of some images or style sheets has loaded or failed.
 * @param {Element[]} elements
 */
const settled = (elements) => Promise.all(elements.map((element) => new Promise((done) => {
  for (const type of ["load", "error"]) element.addEventListener(type, done);
  setTimeout(done, PATIENCE_MS);
})));

/**
 * Makes a link of each style sheet that one imports. The library would look for those beside this page, and miss their fonts.
 * @param {CSSStyleSheet | null} sheet
 */
async function linkImports(sheet) {
  // The rules of a sheet from another site, which was refused, cannot even be read.
  if (!sheet?.href?.startsWith(`${location.origin}/`)) return;
  for (let rule = sheet.cssRules[0]; rule instanceof CSSImportRule; rule = sheet.cssRules[0]) {
    const link = Object.assign(el("link"), { rel: "stylesheet", href: new URL(rule.href, sheet.href).href, media: rule.media.mediaText });
    sheet.deleteRule(0);
    sheet.ownerNode?.before(link);
    await settled([link]);
    await linkImports(link.sheet);
  }
}

/**
 * Reduces an image to twice the size at which it is shown. The library holds every file as text, and 60 photos from a camera would not fit.
 * @param {HTMLImageElement} image
 */
function reduce(image) {
  const scale = 2 * Math.max(image.width / image.naturalWidth, image.height / image.naturalHeight);
  if (scale >= 1) return;
  const canvas = Object.assign(el("canvas"), { width: Math.ceil(scale * image.naturalWidth), height: Math.ceil(scale * image.naturalHeight) });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.src = canvas.toDataURL();
}

/**
 * Such as "2025-06-01_spa_race_results.png".
 * @param {(string | undefined)[]} parts
 */
const fileName = (parts) => `${[...new Set(parts.map((part) => part?.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-").slice(0, 40)))].filter(Boolean).join("_")}.png`;

/** @type {TakePicture} */
async function takePicture(graphicName, texts) {
  if (!Object.hasOwn(SUBJECTS, graphicName)) throw new Error("only the results, the grid and the standings can be saved");
  /** @type {[import("../overlay/catalogue.js").Catalogue, import("../../racefeed.js").Show]} */
  const [catalogue, show] = await Promise.all([need("graphics.json"), need("v1/show")]);
  const options = readOptions(catalogue.graphics.find(({ name }) => name === graphicName)?.options ?? [], withLook(show.look, texts));
  const subject = await SUBJECTS[graphicName](options, texts);
  if (!subject.sheets.length) throw new Error(options.class ? `nobody is in the class ${options.class}` : "there is nobody to show yet");

  const ownSheets = [...document.querySelectorAll("link")];
  applyPageLook(options);
  await settled([...document.querySelectorAll("link")].filter((link) => !ownSheets.includes(link)));
  await Promise.all([...document.styleSheets].map(linkImports));

  const root = el("div", graphicName, ...subject.sheets.map(({ element }) => element));
  const picture = byId("picture");
  picture.dataset.graphic = graphicName;
  picture.append(root);
  identifyParts(root);
  root.classList.toggle("long", subject.sheets.some(({ length }) => length > LONG_FIELD));
  for (const sheet of subject.sheets) sheet.draw();
  await settled([...root.querySelectorAll("img")].filter((image) => image.src && (!image.complete || (image.hidden && image.naturalWidth))));
  // Laying the page out starts its fonts loading. Names are fitted again once those are there.
  picture.getBoundingClientRect();
  await document.fonts.ready;
  for (const sheet of subject.sheets) sheet.draw();

  const filter = (/** @type {Node} */ node) => !(node instanceof Element) || getComputedStyle(node).display !== "none";
  for (const image of root.querySelectorAll("img")) {
    if (image.offsetWidth) reduce(image);
    else image.remove();
  }
  return { png: await domToBlob(picture, { filter, fetch: { requestInit: { cache: "no-cache" } } }), name: fileName(subject.name) };
}

Object.assign(window, { takePicture });
