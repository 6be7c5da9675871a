// Carrying in the points of a season that began elsewhere, from a pasted table.

/** @import { Adjustment } from "./document.js" */

import { call } from "../lib/key.js";
import { count } from "../lib/words.js";
import { Select, useForm } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { html } from "../ui/preact.js";
import { adjustmentFields, withCarried } from "./fields.js";

const RETRY_MS = 2000;

/** @param {{draft: import("./draft.js").Draft, close: () => void}} props */
export function CarryIn({ draft, close }) {
  const { values: { text, of }, bind } = useForm({ text: "", of: "drivers" });
  const read = async () => (text.trim() ? call("POST", "v1/points", { of }, new Blob([text])) : undefined);
  const [answer] = usePoll(read, (last) => (last?.status === 0 ? RETRY_MS : Infinity), [text, of]);
  const pasted = /** @type {Adjustment[]} */ (answer?.data?.adjustments ?? []).map(adjustmentFields);
  const adjustments = withCarried(draft.fields.adjustments, pasted);
  const replaced = draft.fields.adjustments.length + pasted.length - adjustments.length;
  function carry() {
    draft.apply({ adjustments });
    close();
  }
  return html`
    <div id="carried" class="stack">
      <label class="line">Paste the names and points of <${Select} choices=${[["drivers", "drivers"], ["teams", "teams"]]} ...${bind("of")} /></label>
      <textarea aria-label="The table" rows="6" spellcheck=${false} placeholder=${"Ada Lindqvist\t93.5\nSam Okafor\t71"} ...${bind("text")} />
      <p class="error" role="alert">${answer?.error}</p>
      ${pasted.length > 0 && html`
        <div class="understood">
          <table>
            <thead><tr><th>${pasted[0].of}</th><th>${pasted.some(({ group }) => group) && "Class"}</th><th>Points</th></tr></thead>
            <tbody>${pasted.map(({ name, group, points }) => html`<tr><td>${name}</td><td>${group}</td><td>${points}</td></tr>`)}</tbody>
          </table>
        </div>`}
      ${replaced > 0 && html`<p class="note">This replaces what was carried in for ${count(replaced, "name")}.</p>`}
      <div class="line">
        <button id="carry" class="button primary" disabled=${!pasted.length} onClick=${carry}>Carry in</button>
        <button class="button" onClick=${close}>Cancel</button>
      </div>
    </div>`;
}
