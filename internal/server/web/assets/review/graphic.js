// One of the broadcast's graphics, showing a review.

/** @import { State } from "../../racefeed.js" */
/** @import { Graphic, Host } from "../overlay/graphic.js" */

import { positioned } from "../lib/field.js";
import { openLibrary } from "../overlay/library.js";
import { readOptions } from "../overlay/options.js";
import { html, useLayoutEffect, useRef, useState } from "../ui/preact.js";

/**
 * @param {object} props Only `state` and `marked` may change.
 * @param {string} props.name
 * @param {Record<string, string>} props.options As in a URL.
 * @param {Host["loadOutline"]} [props.loadOutline]
 * @param {State} [props.state]
 * @param {string[]} props.marked The ids of the racers to mark.
 */
export function MountedGraphic({ name, options, loadOutline, state, marked }) {
  const root = useRef(/** @type {HTMLElement | null} */ (null));
  const [graphic, setGraphic] = useState(/** @type {Graphic | undefined} */ (undefined));
  const epoch = useRef("");

  useLayoutEffect(() => {
    void openLibrary((manifest) => manifest.name === name).then((library) => {
      const [loaded] = library.graphics();
      if (root.current) setGraphic(loaded.mount(root.current, readOptions(loaded.manifest.options, options), { program: false, auto: false, loadOutline }));
    });
  }, []);

  useLayoutEffect(() => {
    if (!graphic || !state) return;
    const reset = state.epoch !== epoch.current;
    epoch.current = state.epoch;
    // The racer on the game's camera would look like one that is marked.
    graphic.draw({ ...state, race: { ...state.race, focus: undefined }, standings: positioned(state.race, state.standings) }, reset);
  }, [graphic, state]);

  // A style sheet also marks what a graphic draws later, as the map does once it has its outline.
  const cars = marked.map((id) => `[data-id="${CSS.escape(id)}"]`).join();
  useLayoutEffect(() => {
    const sheet = new CSSStyleSheet();
    if (cars) sheet.replaceSync(`.${name} :is(${cars}) { --marked: 1; z-index: 999 !important; }`);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    return () => {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
    };
  }, [cars]);

  return html`<div data-graphic=${name} hidden=${!state}><div class=${`graphic ${name}`} ref=${root} /></div>`;
}
