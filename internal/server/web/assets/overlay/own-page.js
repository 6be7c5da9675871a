// The page of one graphic, fitted to its source in OBS. The end of its address names the graphic.

/** @import { Graphic } from "./graphic.js" */
/** @import { GuardedGraphic } from "./guarded.js" */

import { byId, el } from "../lib/dom.js";
import { follow } from "./follow.js";
import { identifyParts } from "./graphic.js";
import { openLibrary } from "./library.js";
import { applyPageLook, urlOptions, withLook } from "./look.js";
import { readOptions } from "./options.js";

const name = decodeURIComponent(location.pathname.replace(/.*\//, ""));
const library = await openLibrary((manifest) => manifest.name === name);
const sizes = new ResizeObserver(fit);
const own = urlOptions();

let root = byId("overlay");
/** @type {Required<Graphic> | undefined} */
let mounted;
let mountedWith = "";

/** Shrinks a graphic that its source would cut off. */
function fit() {
  const factor = Math.min(1, innerWidth / root.offsetWidth, innerHeight / root.offsetHeight);
  root.style.transform = factor < 1 ? `scale(${factor})` : "";
}

/** @type {(graphic: GuardedGraphic, texts: Record<string, string>) => void} */
function mount(graphic, texts) {
  const options = readOptions(graphic.manifest.options, texts);
  applyPageLook(options);
  document.title = `${graphic.manifest.title} · racefeedd`;
  document.documentElement.style.fontSize = `${16 * options.scale}px`;
  mounted = graphic.mount(root, options, { program: false, auto: false });
  identifyParts(root);
  sizes.observe(root);
}

/**
 * Mounts the graphic again if its files or the league's look have changed, and reports whether they have.
 * @param {Record<string, string>} [look]
 */
function refresh(look) {
  const graphic = library.graphics().find(({ ready }) => ready);
  const texts = withLook(look, own);
  const wantedWith = JSON.stringify([graphic?.manifest.folder, texts]);
  if (wantedWith === mountedWith) return false;
  mounted?.close();
  sizes.disconnect();
  [root, mounted, mountedWith] = [Object.assign(el("main", name), { id: "overlay" }), undefined, wantedWith];
  byId("overlay").replaceWith(root);
  if (graphic) mount(graphic, texts);
  return true;
}

// As in the program, the element around the graphic has its name.
document.body.dataset.graphic = name;
refresh();
addEventListener("resize", fit);

follow(library.graphics().at(0)?.manifest.view ?? "full", {
  draw(state, reset) {
    library.keepUpWith(state.show);
    const changed = refresh(state.show?.look);
    root.classList.toggle("on-air", !!mounted?.draw(state, reset || changed));
  },
  event: (event, state) => mounted?.event(event, state),
  leave: () => root.classList.remove("on-air"),
});
