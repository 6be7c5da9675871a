// "Save as picture". A graphic is drawn in a hidden frame, so that the league's look and this page's styles stay apart.

import { delayedAddress } from "../lib/daemon.js";
import { el } from "../lib/dom.js";

/** Time for a browser to ask where a download should go, and to write it. */
const KEEP_MS = 60_000;

/**
 * Downloads the whole field of a graphic as one PNG.
 * @param {string} graphicName "results", "grid" or "standings".
 * @param {import("../lib/daemon.js").Query} [options] The graphic's own, such as `{race: KEY}` or `{season, of, class}`.
 * @returns {Promise<string | undefined>} Why it could not be saved, if it could not.
 */
export async function savePicture(graphicName, options = {}) {
  const frame = Object.assign(el("iframe"), { src: delayedAddress("picture/frame"), tabIndex: -1, ariaHidden: "true" });
  frame.style.cssText = "position: fixed; top: 0; right: 100%; width: 1920px; max-width: none; height: 1080px; border: 0";
  try {
    await new Promise((loaded) => {
      frame.onload = loaded;
      document.body.append(frame);
    });
    const page = /** @type {{takePicture?: import("./frame.js").TakePicture} | undefined} */ (frame.contentDocument?.defaultView);
    if (!page?.takePicture) throw new Error("racefeedd is not answering");
    const texts = Object.fromEntries(Object.entries(options).map(([name, value]) => [name, String(value ?? "")]));
    const { png, name } = await page.takePicture(graphicName, texts);
    const href = URL.createObjectURL(png);
    Object.assign(el("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
    return undefined;
  } catch (error) {
    return `The picture was not saved: ${/** @type {Error} */ (error).message}`;
  } finally {
    frame.remove();
  }
}
