// The button that saves a graphic as a picture.

import { savePicture } from "../picture/save.js";
import { html, useState } from "./preact.js";
import { toast } from "./toast.js";

/** @param {{graphic: string, options: import("../lib/daemon.js").Query, children: import("./preact.js").Children}} props `options` are the graphic's own. */
export function PictureButton({ graphic, options, children }) {
  const [saving, setSaving] = useState(false);
  async function save() {
    setSaving(true);
    toast(await savePicture(graphic, options));
    setSaving(false);
  }
  return html`<button type="button" class="button small" data-picture=${graphic} disabled=${saving} onClick=${save}>${children}</button>`;
}
