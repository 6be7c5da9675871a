// The form that makes a ruling, and the list of those that stand.

import { rulingText, rulingTone } from "../lib/rulings.js";
import { isolate } from "../lib/words.js";
import { Form, Select, withValue } from "../ui/form.js";
import { html, useRef, useState } from "../ui/preact.js";
import { IDENTITY, KINDS } from "./kinds.js";

const DOUBLE_CLICK_MS = 700;
const BY_NUMBER = new Intl.Collator([], { numeric: true });
const CHOICES = Object.entries(KINDS).map(([value, { label }]) => [value, label]);

/**
 * @param {object} props
 * @param {Map<string, string>} props.names
 * @param {import("../../racefeed.js").Identity} [props.racer] The one that is picked.
 * @param {import("./draft.js").Draft} props.draft
 * @param {(ruling: object) => Promise<boolean>} props.onMake Reports whether the ruling was made.
 * @param {import("../ui/preact.js").Children} props.children The first fields of the form.
 */
export function RulingForm({ names, racer, draft, onMake, children }) {
  const { fields } = draft;
  const { ruling, amount, ofRace, about } = KINDS[fields.kind];
  const identifies = fields.kind === "identify";
  /** @param {keyof typeof fields} name */
  const bind = (name) => ({ value: fields[name], onInput: withValue((text) => draft.edit({ [name]: text })) });
  // A second press must not make a second ruling.
  const [sending, setSending] = useState(false);
  // Racers are listed by number, since the running order would move under the steward's finger.
  // While a race's names are loading, the racer that was picked must not be lost.
  const racers = names.size || !fields.racer ? [...names].sort((a, b) => BY_NUMBER.compare(a[1], b[1])) : [[fields.racer, fields.racer]];
  const identity = /** @type {(keyof typeof IDENTITY)[]} */ (identifies ? Object.keys(IDENTITY) : []);

  async function submit() {
    setSending(true);
    const made = await onMake({ id: ofRace ? undefined : fields.racer, reason: identifies ? undefined : fields.reason, ...ruling(fields) });
    setSending(false);
    if (made) draft.clear();
  }

  return html`
    <${Form} id="rule" class="options" onSubmit=${submit}>
      ${children}
      <label class="wide">Racer <${Select} id="racer" required disabled=${ofRace} choices=${ofRace ? [["", "The whole race"]] : [["", "Pick a racer"], ...racers]}
        ...${bind("racer")} value=${!ofRace && racers.some(([id]) => id === fields.racer) ? fields.racer : ""} /></label>
      <label class=${amount ? "" : "wide"}>Ruling <${Select} id="kind" choices=${CHOICES} value=${fields.kind}
        onInput=${withValue((next) => draft.edit({ kind: next, amount: KINDS[next].amount?.initial ?? "" }))} /></label>
      ${amount && html`
        <label>${amount.label} <input id="amount" type="number" step=${amount.step} min=${amount.min} title=${amount.title} required ...${bind("amount")} /></label>`}
      ${about && html`<p class="note wide">${about}</p>`}
      ${identity.map((name) => html`
        <label key=${name}>${IDENTITY[name]} <input id="identify-${name}" placeholder=${racer?.[name]} autocomplete="off" ...${bind(name)} /></label>`)}
      ${!identifies && html`<label class="wide">Reason, as viewers will read it <input id="reason" maxlength="200" autocomplete="off" ...${bind("reason")} /></label>`}
      <button id="make" class="button primary wide" disabled=${sending}>Make the ruling</button>
    <//>`;
}

/** @param {{rulings: import("../../racefeed.js").Ruling[], names: Map<string, string>, onWithdraw: (n: number) => void}} props */
export function Rulings({ rulings, names, onWithdraw }) {
  const withdrewAt = useRef(-Infinity);
  /** @param {number} n */
  function withdraw(n) {
    // The next ruling moves up under the pointer, where the second half of a double click would withdraw it too.
    if (performance.now() - withdrewAt.current < DOUBLE_CLICK_MS) return;
    withdrewAt.current = performance.now();
    onWithdraw(n);
  }
  const items = rulings.map((ruling) => html`
    <li key=${ruling.n}>
      <span class="what">
        ${ruling.id && `${isolate(names.get(ruling.id) ?? ruling.id)}: `}
        <b data-tone=${rulingTone(ruling)}>${rulingText(ruling)}</b>
        ${ruling.reason && ` ${isolate(ruling.reason)}`}
      </span>
      <button class="button small" onClick=${() => withdraw(ruling.n)}>Withdraw</button>
    </li>`);
  return html`<ul id="rulings" class="list" data-empty="None in this race.">${items}</ul>`;
}
