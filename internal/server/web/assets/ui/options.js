// The control for one option of a graphic. It belongs in an element of the class "options", which options.css lays out.

/** @import { Option } from "../overlay/options.js" */

import { controlKey } from "../lib/key.js";
import { choicesIn } from "../overlay/options.js";
import { Select, withValue } from "./form.js";
import { pickFile } from "./picker.js";
import { html, useLayoutEffect, useRef } from "./preact.js";

/**
 * @typedef {object} Props
 * @property {Option} option
 * @property {string} text What the control holds. With "" it shows the default.
 * @property {(text: string) => void} onEdit Is called at each change, even by one letter.
 * @property {(text: string) => void} [onCommit] Is called after that, once the user has finished the change.
 * @property {() => void} [onLeave] Is called when it loses the focus, changed or not.
 */

/** A list with nothing ticked. It cannot be "", which would tick the default. */
const NONE = ",";

/** @type {Record<string, import("./uploads.js").Folder | undefined>} The options that name a file, and where one is uploaded to. */
const FILE_OPTIONS = { logo: "logos", font: "fonts" };

/** @param {Props} props A chip for each choice. Those that are ticked count from left to right, and have arrows that move them. */
function OrderedChoices({ option, text, onEdit, onCommit }) {
  const ticked = text === NONE ? [] : choicesIn(text, option);
  const queue = [...ticked];
  const chips = (option.choices ?? []).map((choice) => (ticked.includes(choice) && queue.shift()) || choice);
  // A chip that is moved loses the keyboard's focus.
  const pressed = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    pressed.current?.focus();
    pressed.current = null;
  });

  /** @param {string[]} list This listens for clicks, since a redraw between a click and its input event would undo the tick. */
  const choose = (list) => (/** @type {{currentTarget: HTMLElement}} */ event) => {
    pressed.current = event.currentTarget;
    for (const report of [onEdit, onCommit]) report?.(list.join() || NONE);
  };
  const toggled = (/** @type {string} */ choice) => chips.filter((chip) => ticked.includes(chip) !== (chip === choice));
  /** @type {(choice: string, step: number) => unknown} */
  function arrow(choice, step) {
    const neighbour = ticked[ticked.indexOf(choice) + step] ?? choice;
    const swapped = ticked.map((chip) => (chip === choice ? neighbour : chip === neighbour ? choice : chip));
    const title = `Move ${choice} ${step < 0 ? "left" : "right"}`;
    return html`<button type="button" title=${title} aria-label=${title} onClick=${choose(swapped)}>${step < 0 ? "‹" : "›"}</button>`;
  }

  return html`
    <fieldset>
      <legend>${option.label}</legend>
      ${chips.map((choice) => html`
        <div key=${choice} class=${ticked.includes(choice) ? "choice ticked" : "choice"}>
          ${arrow(choice, -1)}
          <label>
            <input type="checkbox" name=${option.name} value=${choice} checked=${ticked.includes(choice)} onClick=${choose(toggled(choice))} />
            <span>${choice}</span>
          </label>
          ${arrow(choice, 1)}
        </div>`)}
    </fieldset>`;
}

/** @param {Props} props */
export function OptionField(props) {
  const { option, text, onEdit, onCommit, onLeave } = props;
  const { name, type, label, choices, min, max, step, hint } = option;
  if (type === "list") return html`<${OrderedChoices} ...${props} />`;
  const control = { name, onInput: withValue(onEdit), onChange: onCommit && withValue(onCommit), onBlur: onLeave };
  const menu = choices?.map((choice) => [choice, choice]);
  if (menu) return html`<label>${label}<${Select} ...${control} choices=${menu} value=${choicesIn(text, option)[0]} /></label>`;
  // A browser calls any value between two steps invalid.
  const limits = type === "number" && { type, min, max, step: step === 1 ? 1 : "any" };
  const input = html`<input ...${control} ...${limits} value=${text} placeholder=${hint ?? option.default} autocomplete="off" spellcheck=${false} />`;
  const folder = FILE_OPTIONS[name];
  // Only the operator may see the list of files.
  if (!folder || !controlKey()) return html`<label>${label}${input}</label>`;
  const pick = async () => {
    const file = await pickFile(label, folder, text);
    if (file !== undefined) for (const report of [onEdit, onCommit]) report?.(file);
  };
  return html`
    <label>${label}
      <span class="file-option">${input}<button type="button" class="button" data-pick=${name} onClick=${pick}>Pick</button></span>
    </label>`;
}
