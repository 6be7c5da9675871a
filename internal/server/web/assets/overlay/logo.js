// A logo, a photo or a flag.

import { el } from "../lib/dom.js";
import { userFile } from "./graphic.js";

/** A file that failed is asked for again this often, since it may have been put in place, or the daemon be back. */
export const RETRY_MS = 10_000;

/**
 * An image that takes no room until its file has loaded.
 * @param {string} className
 * @param {(file: string) => string} [addressOf] By default, it is one of the user's files.
 */
export function logoImage(className, addressOf = userFile) {
  const element = Object.assign(el("img", className), { alt: "", hidden: true });
  element.addEventListener("load", () => (element.hidden = false));
  /** @type {string | undefined} */
  let shown;
  let retry = 0;
  element.addEventListener("error", () => {
    retry = setTimeout(() => shown && element.isConnected && (element.src = addressOf(shown)), RETRY_MS);
  });
  return {
    element,
    /** @param {string | undefined} file */
    set(file) {
      if (file === shown) return;
      shown = file;
      clearTimeout(retry);
      element.hidden = true;
      if (file) element.src = addressOf(file);
      else element.removeAttribute("src");
    },
  };
}
