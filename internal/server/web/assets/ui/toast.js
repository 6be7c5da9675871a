// The message at the foot of the page that says why something was not done.

import { useBriefMessage } from "./hooks.js";
import { html } from "./preact.js";

const SHOWN_MS = 8000;

/** @type {((text: string) => void) | undefined} */
let setToast;

/** @param {string} [error] Without one, the last message is taken away. */
export const toast = (error) => setToast?.(error ? `Not done: ${error}` : "");

/** A page has one of these. */
export function Toast() {
  const [text, setText] = useBriefMessage(SHOWN_MS);
  setToast = setText;
  return html`<p id="toast" class="toast" role="alert">${text}</p>`;
}
