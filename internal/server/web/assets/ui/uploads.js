// The pictures and fonts of the overlays folder: listing, showing and uploading them.

import { call } from "../lib/key.js";
import { userFile } from "../overlay/graphic.js";
import { html, useLayoutEffect, useState } from "./preact.js";

/** @typedef {"logos" | "photos" | "fonts"} Folder Where an upload goes. */
/** @typedef {{name: string, type: "picture" | "font", bytes: number, used_by?: string[]}} StoredFile */
/** @typedef {{folder?: string, read_only?: string, most_bytes: number, files: StoredFile[]}} FileList */

/** No graphic shows a picture larger than this. */
const LONGEST_SIDE_PX = 1200;
const PICTURE_ENDINGS = ".png,.jpg,.jpeg,.svg,.webp,.avif,.gif";
const FONT_ENDINGS = ".woff2,.woff,.ttf,.otf";

/** @returns {Promise<FileList | undefined>} */
export const loadFiles = async () => (await call("GET", "v1/pictures")).data;

/** @param {Folder} folder */
export const typeIn = (folder) => (folder === "fonts" ? "font" : "picture");

/**
 * Makes a camera's photo small enough to send quickly and to cost little on air. Any other file stays as it is.
 * @param {File} file
 * @returns {Promise<Blob>}
 */
async function shrink(file) {
  if (file.type !== "image/jpeg" && file.type !== "image/png") return file;
  // The daemon says what is wrong with one that cannot be opened.
  const picture = await createImageBitmap(file).catch(() => undefined);
  const scale = picture ? LONGEST_SIDE_PX / Math.max(picture.width, picture.height) : 1;
  if (!picture || scale >= 1) return file;
  const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  picture.close();
  return new Promise((resolve) => canvas.toBlob((small) => resolve(small ?? file), file.type, 0.9));
}

/**
 * @param {File} file
 * @param {Folder} folder
 * @param {number} mostBytes
 * @returns {Promise<{data?: StoredFile, error?: string}>}
 */
async function upload(file, folder, mostBytes) {
  const content = await shrink(file);
  // A browser that is refused while it is still sending does not see the reason.
  if (content.size > mostBytes) return { error: `the file is over the limit of ${mostBytes / 2 ** 20} MiB; make it smaller` };
  return call("POST", "v1/pictures", { folder, name: file.name }, content);
}

/**
 * Gives a function that uploads files in turn, and lines that say how it went.
 * @param {Folder} folder
 * @param {FileList | undefined} list
 * @param {(stored: StoredFile) => void} onStored
 */
export function useUpload(folder, list, onStored) {
  const [lines, setLines] = useState(/** @type {{text: string, failed?: boolean}[]} */ ([]));
  /** @param {File[]} files */
  async function send(files) {
    /** @type {typeof lines} */
    const done = [];
    for (const file of files) {
      setLines([...done, { text: `Sending ${file.name}…` }]);
      const { data, error } = await upload(file, folder, list?.most_bytes ?? Infinity);
      done.push(data ? { text: `${file.name} is stored as ${data.name}.` } : { text: `${file.name}: ${error}.`, failed: true });
      setLines([...done]);
      if (data) onStored(data);
    }
  }
  const report = html`<ul class="upload-report" role="status">${lines.map(({ text, failed }) => html`<li class=${failed ? "error" : "note"}>${text}</li>`)}</ul>`;
  return { send, report };
}

/** @param {{folder: Folder, multiple?: boolean, onFiles: (files: File[]) => void}} props */
export function UploadButton({ folder, multiple, onFiles }) {
  function chosen(/** @type {{currentTarget: HTMLInputElement}} */ { currentTarget: input }) {
    onFiles([...(input.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    input.value = "";
  }
  const accept = folder === "fonts" ? FONT_ENDINGS : PICTURE_ENDINGS;
  return html`<label class="button small primary upload">Upload<input type="file" accept=${accept} multiple=${multiple} onChange=${chosen} /></label>`;
}

let samples = 0;

/** @param {{name: string}} props */
function FontSample({ name }) {
  const [family] = useState(() => `sample-${++samples}`);
  const [broken, setBroken] = useState(false);
  useLayoutEffect(() => {
    const face = new FontFace(family, `url("${userFile(name)}")`);
    document.fonts.add(face);
    face.load().catch(() => setBroken(true));
    return () => void document.fonts.delete(face);
  }, [name]);
  if (broken) return html`<span class="sample error">This font is damaged.</span>`;
  return html`<span class="sample font" style=${{ fontFamily: family }}>LINDQVIST<br />1:28.617</span>`;
}

/** @param {{file: StoredFile}} props */
export const Sample = ({ file }) =>
  file.type === "font" ? html`<${FontSample} name=${file.name} />` : html`<img class="sample" src=${userFile(file.name)} alt="" loading="lazy" />`;
