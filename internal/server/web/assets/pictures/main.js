// The page of the league's logos, photos and fonts.

/** @import { FileList, Folder, StoredFile } from "../ui/uploads.js" */

import { address } from "../lib/daemon.js";
import { call } from "../lib/key.js";
import { useListener, usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { renderPage } from "../ui/operator.js";
import { html } from "../ui/preact.js";
import { toast } from "../ui/toast.js";
import { loadFiles, Sample, UploadButton, useUpload } from "../ui/uploads.js";

const REFRESH_MS = 3000;
const drivers = html`<a href=${address("drivers")}>Drivers</a>`;

/** @typedef {{folder: Folder, title: string, about: unknown, option?: string, use?: string}} Shelf `option` is that of the look which its files can be. */

/** @type {Shelf[]} */
const SHELVES = [
  { folder: "logos", title: "Logos", about: html`The league’s, and the teams’, which you give out under ${drivers}. A square one looks best.`, option: "logo", use: "League logo" },
  { folder: "photos", title: "Photos", about: html`Head and shoulders look best. Give each driver theirs under ${drivers}.` },
  { folder: "fonts", title: "Fonts", about: "For every graphic. Choose one whose digits have equal widths, or times will jitter.", option: "font", use: "League font" },
];

/** @param {StoredFile} file A picture that was put in by hand goes with the logos. */
const folderOf = ({ name, type }) => (type === "font" ? "fonts" : name.startsWith("photos/") ? "photos" : "logos");

/** @param {string[]} users */
const describeUse = (users) => users.map((user) => (user === "look" ? "the league look" : `the ${user}`)).join(" and ");

/** @param {{file: StoredFile, shelf: Shelf, readOnly: boolean, refresh: () => void}} props */
function Tile({ file, shelf: { folder, option, use }, readOnly, refresh }) {
  const { name, used_by: users = [] } = file;
  // The daemon deletes nothing outside the folders that uploads go to.
  const canDelete = !readOnly && name === `${folder}/${name.split("/").pop()}`;
  const inLook = users.includes("look");
  /** @param {ReturnType<typeof call>} request */
  async function change(request) {
    toast((await request).error);
    refresh();
  }
  const toggleLook = () => change(call("PATCH", "v1/show", {}, { look: { [String(option)]: inLook ? "" : name } }));
  function remove() {
    if (!confirm(`Delete ${name} for good?${users.length ? ` It is used by ${describeUse(users)}.` : ""}`)) return;
    change(call("DELETE", `v1/pictures/${name.split("/").map(encodeURIComponent).join("/")}`));
  }
  return html`
    <li class="file-tile" data-file=${name}>
      <${Sample} file=${file} />
      <span class="file-name">${name}</span>
      <span class="note">${users.length > 0 && `Used by ${describeUse(users)}`}</span>
      <div class="line">
        ${option && html`<button class="button small use" aria-pressed=${inLook} onClick=${toggleLook}>${use}</button>`}
        ${canDelete && html`<button class="button small delete" aria-label="Delete ${name}" onClick=${remove}>Delete</button>`}
      </div>
    </li>`;
}

/** @param {{shelf: Shelf, list: FileList, refresh: () => void}} props */
function Files({ shelf, list, refresh }) {
  const { folder, title, about } = shelf;
  const { send, report } = useUpload(folder, list, () => refresh());
  const readOnly = !!list.read_only;
  const drop = (/** @type {DragEvent} */ event) => send([...(event.dataTransfer?.files ?? [])]);
  return html`
    <${Panel} id=${folder} title=${title} onDrop=${drop} aside=${!readOnly && html`<${UploadButton} folder=${folder} multiple onFiles=${send} />`}>
      <div class="padded">
        <p class="note about">${about}</p>
        ${report}
        <ul class="file-tiles" data-empty=${readOnly ? "There are none." : "There are none yet. Press Upload, or drop files here."}>
          ${list.files.filter((file) => folderOf(file) === folder).map((file) => html`<${Tile} key=${file.name} ...${{ file, shelf, readOnly, refresh }} />`)}
        </ul>
      </div>
    <//>`;
}

function Pictures() {
  const [list, refresh] = usePoll(loadFiles, REFRESH_MS);
  // A browser would leave the page to show a file that is dropped on it.
  const stay = (/** @type {Event} */ event) => event.preventDefault();
  useListener(window, "dragover", stay);
  useListener(window, "drop", stay);
  return list && html`
    ${list.read_only && html`<p id="read-only" class="not-kept">Files cannot be added or deleted: ${list.read_only}.</p>`}
    ${SHELVES.map((shelf) => html`<${Files} key=${shelf.folder} shelf=${shelf} list=${list} refresh=${refresh} />`)}
    ${list.folder && html`<p class="note where">These are in ${list.folder}. A file can have up to ${list.most_bytes / 2 ** 20} MiB.</p>`}`;
}

renderPage("Pictures and fonts", Pictures);
