// What a graphic is. Each is a module, which is mounted on a page of its own or in the program.

/** @import { RaceEvent, Show, State } from "../../racefeed.js" */

/**
 * @typedef {object} Graphic
 * @property {(state: State & {show?: Show}, reset: boolean) => boolean} draw Reports whether there is anything to show.
 *   `reset` says that this state does not follow from the last: a new race, a restart or a seek.
 * @property {(event: RaceEvent, state: State) => void} [event] Is called once for each event, after the state that carries it.
 * @property {() => void} [close] Stops any work of its own, before the graphic is removed.
 */

/**
 * Builds a graphic inside an empty element that has the graphic's name as a class.
 * A graphic is mounted again when its options change.
 * @typedef {(root: HTMLElement, options: import("./options.js").Options, host: Host) => Graphic} Mount
 */

/**
 * One of our graphics exports this as `size` if its options change its size. It is given the manifest's size, and returns
 * that of a source that holds it, at scale 1.
 * @typedef {(options: import("./options.js").Options, usual: number[]) => number[]} Size
 */

/**
 * @typedef {object} Host Where a graphic has been mounted.
 * @property {boolean} program True in the program, and false on a page of its own.
 * @property {boolean} auto True if automatic direction has put it there.
 * @property {() => Promise<{data?: import("../map/outline.js").Outline}>} [loadOutline] Gives the map its track, if the race is not the one on air.
 */

/**
 * Names a part of a graphic. On a page of its own the name is also the element's id, for users' style sheets.
 * @template {HTMLElement | SVGElement} E
 * @param {string} name
 * @param {E} element
 */
export function part(name, element) {
  element.dataset.part = name;
  return element;
}

/**
 * Gives each part its name as an id, on a page that has only one graphic.
 * @param {HTMLElement} root
 */
export function identifyParts(root) {
  for (const element of root.querySelectorAll("[data-part]")) element.id = element.getAttribute("data-part") ?? "";
}

/**
 * The address of a user's file, such as a logo, in the folder of --overlays.
 * @param {string} file
 */
export const userFile = (file) => new URL(`../../custom/${file.split("/").map(encodeURIComponent).join("/")}`, import.meta.url).href;
