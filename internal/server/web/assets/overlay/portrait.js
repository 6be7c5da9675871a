// A racer's photo, and its country's flag.

import { el, svg } from "../lib/dom.js";
import { logoImage } from "./logo.js";

/** A helmet from the side, which takes the colour of the team around it. */
function helmet() {
  const shell = "M9 56C8 26 30 6 59 6c23 0 40 13 46 32l9 31c2 8 0 15-5 19-4 3-10 4-17 3L27 83C15 81 10 70 9 56Z";
  const paths = {
    shell,
    stripe: "M15 31C34 16 68 13 97 23l4 6C72 20 36 24 11 42ZM10 63c24 1 38 6 56 11 14 3 30 3 49 1v5c-20 3-37 2-51-1C46 75 32 72 13 73Z",
    shade: "M9 56c1 14 6 25 18 27l65 8c7 1 13 0 17-3 3-2 5-6 6-10-28 9-62 1-80-12C22 57 17 42 20 24 13 32 9 43 9 56Z",
    visor: "M52 42c0-5 4-8 10-8l42 1 8 28-27-1c-19-1-33-9-33-20ZM22 81l80 10-3 4-72-9Z",
    glint: "M78 38h10l-7 20-9-2ZM92 38h4l-7 21h-4ZM58 43a3 3 0 1 0 6 0 3 3 0 0 0-6 0Z",
  };
  return svg("svg", { class: "helmet", viewBox: "0 0 124 100" }, ...Object.entries(paths).map(([name, d]) => svg("path", { class: name, d })));
}

/** A frame for a photo. It has a helmet if there is no photo, or the file cannot be loaded. */
export function portrait() {
  const photo = logoImage("photo");
  const standIn = helmet();
  const element = el("div", "portrait", standIn, photo.element);
  for (const type of ["load", "error"]) photo.element.addEventListener(type, () => standIn.toggleAttribute("hidden", type === "load"));
  /** @type {string | undefined} */
  let shown;
  return {
    element,
    /** @param {string | undefined} file */
    set(file) {
      if (file === shown) return;
      shown = file;
      standIn.toggleAttribute("hidden", !!file);
      photo.set(file);
    },
  };
}

/** A flag, which is set by its country's two letters. */
export const countryFlag = () => logoImage("country", (code) => new URL(`../third-party/flag-icons/${encodeURIComponent(code.toLowerCase())}.svg`, import.meta.url).href);
