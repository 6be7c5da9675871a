// One graphic in the program, which is mounted while it is wanted.

/** @import { RaceEvent, Show, State } from "../../racefeed.js" */
/** @import { Graphic } from "../overlay/graphic.js" */

import { el, setData } from "../lib/dom.js";
import { applyLook, withLook } from "../overlay/look.js";
import { readOptions } from "../overlay/options.js";
import { anchor } from "./layout.js";

/** Longer than an exit takes in program.css. */
const EXIT_MS = 500;

export class Slot {
  element = el("section", "slot");
  /** Whether the graphic has something to show. */
  showing = false;

  #sizes;
  #root = el("div");
  /** @type {Required<Graphic> | undefined} */
  #mounted;
  /** Everything that the graphic was mounted with, or nothing while it is off. */
  #mountedWith = "";
  #clearing = 0;
  #scale = 1;
  #place = "";
  /** The largest that it has been on air. It keeps that room, so that a notice coming and going moves no neighbour. */
  #room = { width: 1, height: 1 };
  /** Its size or its place may have changed since it was last moved. */
  #needsMove = false;

  /**
   * @param {import("../overlay/guarded.js").GuardedGraphic} graphic
   * @param {() => void} resized
   */
  constructor(graphic, resized) {
    this.graphic = graphic;
    this.#sizes = new ResizeObserver(resized);
    this.element.dataset.graphic = graphic.manifest.name;
  }

  get onAir() {
    return this.element.classList.contains("on-air");
  }

  /**
   * @param {State & {show?: Show}} state
   * @param {boolean} reset
   * @param {Record<string, string>} look
   */
  draw(state, reset, look) {
    const setting = state.show?.graphics[this.graphic.manifest.name];
    if (!this.graphic.ready || (!setting?.on && !setting?.standby)) return this.#unmount();

    const auto = setting.auto || !!setting.standby;
    const wantedWith = JSON.stringify([auto, look, setting.options]);
    const changed = wantedWith !== this.#mountedWith;
    this.#mountedWith = wantedWith;
    if (changed) this.#mount(look, setting.options, auto);
    const wasShowing = this.showing;
    this.showing = !!this.#mounted?.draw(state, reset || changed);
    // The standings name their own place while they fill the picture.
    const place = (!this.graphic.manifest.outside && this.#root.dataset.place) || setting.place;
    if (changed || reset || !wasShowing || place !== this.#place) this.#room = { width: 1, height: 1 };
    this.#place = place;
    this.#needsMove ||= changed || reset || this.#place !== this.element.dataset.place;
  }

  /** @type {(event: RaceEvent, state: State) => void} */
  event(event, state) {
    this.#mounted?.event(event, state);
  }

  /** Whether it has come, gone or changed, so that the picture must be laid out again. */
  get needsLayout() {
    return this.showing !== this.onAir || (this.showing && this.#needsMove);
  }

  /** @returns {import("./layout.js").Box} */
  measure() {
    setData(this.element, "place", this.#place);
    const [width, height] = [this.#root.offsetWidth, this.#root.offsetHeight].map((side) => side * this.#size());
    this.#room = { width: Math.max(this.#room.width, width), height: Math.max(this.#room.height, height) };
    return { place: this.#place, ...this.#room };
  }

  /**
   * Moves it, and reports whether viewers will see it move.
   * @param {import("./layout.js").Spot} spot
   */
  moveTo({ x, y, fit }) {
    const [across, down] = anchor(this.#place);
    const before = this.element.style.transform;
    // It is positioned by its anchor, such as its bottom right corner, so it can grow away from the edge without being moved.
    this.element.style.transform =
      `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${fit * this.#size()}) translate(${-100 * across}%, ${-100 * down}%)`;
    this.#needsMove = false;
    // An entrance must start from its new spot, and not glide there.
    if (!this.onAir) void getComputedStyle(this.element).transform;
    return this.onAir && this.element.style.transform !== before;
  }

  /** Starts an entrance or an exit, if one is due. */
  reveal() {
    for (const element of [this.element, this.#root]) element.classList.toggle("on-air", this.showing);
  }

  /** Takes it out of the page for good. */
  remove() {
    this.#close();
    this.element.remove();
  }

  /** The scale that it has when there is room. */
  #size() {
    return this.#scale * Math.min(1, (this.graphic.manifest.tallest ?? Infinity) / this.#root.offsetHeight);
  }

  /** @type {(look: Record<string, string>, own: Record<string, string>, auto: boolean) => void} */
  #mount(look, own, auto) {
    clearTimeout(this.#clearing);
    this.#close();
    const { manifest } = this.graphic;
    const [options, ofPage] = [withLook(look, own), look].map((texts) => readOptions(manifest.options, texts));
    // A theme or accent that is the same as the page's is not set here, so that the user's style sheet still applies to it.
    const differs = (/** @type {string} */ name) => (options[name] === ofPage[name] ? undefined : options[name]);
    applyLook(this.element, differs("theme"), differs("accent"));
    this.#scale = options.scale;
    this.#root = el("div", `graphic ${manifest.name}${this.onAir ? " on-air" : ""}`);
    this.element.replaceChildren(this.#root);
    this.#sizes.observe(this.#root);
    this.#mounted = this.graphic.mount(this.#root, options, { program: true, auto });
  }

  #unmount() {
    if (!this.#mountedWith) return;
    this.#close();
    [this.#mountedWith, this.showing] = ["", false];
    this.#clearing = setTimeout(() => this.element.replaceChildren(), EXIT_MS);
  }

  #close() {
    this.#sizes.disconnect();
    this.#mounted?.close();
    this.#mounted = undefined;
  }
}
