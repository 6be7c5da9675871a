// The dialog in which a picture or a font is picked, or uploaded.

/** @import { Folder, StoredFile } from "./uploads.js" */

import { usePoll } from "./hooks.js";
import { html, render } from "./preact.js";
import { loadFiles, Sample, typeIn, UploadButton, useUpload } from "./uploads.js";

/** @param {{title: string, folder: Folder, chosen: string, onDone: (name?: string) => void}} props */
function Picker({ title, folder, chosen, onDone }) {
  const [list] = usePoll(async () => (await loadFiles()) ?? null, Infinity);
  const { send, report } = useUpload(folder, list ?? undefined, ({ name }) => onDone(name));
  const elsewhere = (/** @type {StoredFile} */ file) => Number(!file.name.startsWith(`${folder}/`));
  const files = list?.files.filter(({ type }) => type === typeIn(folder)).sort((a, b) => elsewhere(a) - elsewhere(b));
  return html`
    <header>
      <h2 class="clip">${title}</h2>
      ${list && !list.read_only && html`<${UploadButton} folder=${folder} onFiles=${send} />`}
      <button class="button small" data-none onClick=${() => onDone("")}>None</button>
      <button class="button small" onClick=${() => onDone()}>Cancel</button>
    </header>
    ${report}
    ${list === null && html`<p class="error">The list cannot be loaded. Open the control room, to see if racefeedd answers and the key is right.</p>`}
    ${files?.length === 0 && html`<p>There is no ${typeIn(folder)} yet. ${list?.read_only ? `None can be uploaded: ${list.read_only}.` : "Upload one."}</p>`}
    <div class="file-tiles">
      ${files?.map((file) => html`
        <button key=${file.name} class="file-tile" data-file=${file.name} aria-pressed=${file.name === chosen} onClick=${() => onDone(file.name)}>
          <${Sample} file=${file} /><span class="file-name">${file.name}</span>
        </button>`)}
    </div>`;
}

/**
 * Asks for a file. It gives its name, "" for none, or undefined if the user cancelled.
 * @param {string} title
 * @param {Folder} folder Its files come first, and an upload goes there.
 * @param {string} chosen
 * @returns {Promise<string | undefined>}
 */
export function pickFile(title, folder, chosen) {
  const dialog = document.body.appendChild(Object.assign(document.createElement("dialog"), { className: "picker" }));
  // The control room's keys must not act behind it.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  return new Promise((resolve) => {
    /** @param {string} [name] */
    function done(name) {
      resolve(name);
      dialog.close();
      render(null, dialog);
      dialog.remove();
    }
    dialog.addEventListener("close", () => done());
    render(html`<${Picker} title=${title} folder=${folder} chosen=${chosen} onDone=${done} />`, dialog);
    dialog.showModal();
  });
}
