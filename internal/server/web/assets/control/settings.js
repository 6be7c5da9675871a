// The forms of each graphic's place and options, and of the league's look.

/** @import { Show } from "../../racefeed.js" */
/** @import { Catalogue, Manifest } from "../overlay/catalogue.js" */
/** @import { Option } from "../overlay/options.js" */
/** @import { ChosenRace } from "./results.js" */

import { address } from "../lib/daemon.js";
import { urlValue } from "../overlay/options.js";
import { raceLabel } from "../races/words.js";
import { Form } from "../ui/form.js";
import { Panel } from "../ui/layout.js";
import { OptionField } from "../ui/options.js";
import { PictureButton } from "../ui/picture-button.js";
import { html, useLayoutEffect, useRef, useState } from "../ui/preact.js";
import { changeGraphic, changeShow } from "./api.js";

/** The graphics that can be saved as a picture. */
const PICTURED = ["results", "grid", "standings"];
const LOOK_TAB = { name: "look", title: "League look", about: "For every graphic, in the program and on its own page. Pick or upload a logo and a font." };

/**
 * An option that is sent as soon as it is changed. It follows the changes of other operators, except while it is being typed in.
 * @param {{option: Option, onAir?: string, send: (value: string) => Promise<boolean>}} props
 */
function LiveOption({ option, onAir = "", send }) {
  const [{ text, typing }, setDraft] = useState({ text: onAir, typing: false });
  const followed = useRef(onAir);
  useLayoutEffect(() => {
    if (typing || followed.current === onAir) return;
    followed.current = onAir;
    setDraft({ text: onAir, typing });
  });
  /** @param {string} edited */
  async function commit(edited) {
    followed.current = onAir;
    setDraft({ text: edited, typing: false });
    const accepted = await send(urlValue(edited, option));
    // The form must not show a value that is not on air.
    if (!accepted) setDraft({ text: followed.current, typing: false });
  }
  return html`
    <${OptionField} option=${option} text=${text} onEdit=${(/** @type {string} */ edited) => setDraft({ text: edited, typing: true })}
      onCommit=${commit} onLeave=${() => setDraft((draft) => ({ ...draft, typing: false }))} />`;
}

/** @type {(option: Option, onAir: string | undefined, send: (value: string) => Promise<boolean>) => unknown} */
const liveOption = (option, onAir, send) => html`<${LiveOption} key=${option.name} ...${{ option, onAir, send }} />`;

/** @typedef {{show?: Show, chosen: ChosenRace, catalogue: Catalogue}} Props */

/** @param {ChosenRace} props Says which race the results graphic shows. */
function ResultsRace({ isChosen, race }) {
  const showPresent = () => changeGraphic("results", { options: { race: null, feed: null, run: null } });
  return html`
    <div class="line wide">
      <b id="results-race">${isChosen ? (race ? raceLabel(race) : "An earlier race") : "The present race"}</b>
      ${isChosen && html`<button id="results-present" type="button" class="button small" onClick=${showPresent}>Show the present race</button>`}
      <span class="note"><a href=${address("races")} target="_blank">Pick another</a></span>
    </div>`;
}

/** @type {(manifest: Manifest, props: Props) => unknown[]} */
function graphicFields(manifest, { show, chosen, catalogue }) {
  const graphic = manifest.name;
  const { place, options = {} } = show?.graphics[graphic] ?? {};
  // The program has one feed and one delay, the look has a form of its own, and the results' race is picked on the page of races.
  const leftOut = ["feed", "delay", ...catalogue.look, ...(graphic === "results" ? ["run", "race"] : [])];
  return [
    graphic === "results" && html`<${ResultsRace} ...${chosen} />`,
    liveOption({ name: "place", type: "choice", label: "Place", choices: catalogue.places, default: manifest.place }, place,
      (value) => changeGraphic(graphic, { place: value })),
    ...manifest.options.filter(({ name }) => !leftOut.includes(name)).map((option) =>
      liveOption(option, options[option.name], (value) => changeGraphic(graphic, { options: { [option.name]: value } }))),
    PICTURED.includes(graphic) && html`<div class="wide"><${PictureButton} graphic=${graphic} options=${options}>Save as picture<//></div>`,
  ];
}

/** @param {Props} props */
const lookFields = ({ show, catalogue }) => catalogue.look.flatMap((name) => catalogue.common.filter((option) => option.name === name))
  .map((option) => liveOption(option, show?.look[option.name], (value) => changeShow({ look: { [option.name]: value } })));

/** @param {Props} props */
export function Settings(props) {
  const graphicTabs = props.catalogue.graphics.map((manifest) => ({ ...manifest, fields: graphicFields(manifest, props) }));
  const tabs = [...graphicTabs, { ...LOOK_TAB, fields: lookFields(props) }];
  const [chosen, choose] = useState("");
  const open = tabs.find(({ name }) => name === chosen) ?? tabs[0];
  return html`
    <${Panel} title="Options">
      <div class="tabs padded">
        ${tabs.map((tab) => html`
          <button key=${tab.name} class="button small" data-graphic=${tab.name} aria-pressed=${tab === open} onClick=${() => choose(tab.name)}>
            <span class="clip">${tab.title}</span>
          </button>`)}
      </div>
      <div class="padded">
        ${tabs.map((tab) => html`
          <${Form} key=${tab.name} class="options" data-graphic=${tab.name} hidden=${tab !== open}>
            ${tab.about && html`<p class="note wide">${tab.about}</p>`}
            ${tab.fields}
          <//>`)}
      </div>
    <//>`;
}
