// One overlay on the home page: a preview, its options, its URL and its local file.

import { address, ask } from "../lib/daemon.js";
import { el, setText } from "../lib/dom.js";
import { OVERLAYS, readOptions } from "../overlay/options.js";
import { optionsForm } from "./form.js";

/** The preview waits this long for typing to stop. */
const TYPING_MS = 400;
const COPIED_MS = 1500;

/**
 * @param {HTMLInputElement} input
 * @returns {Promise<boolean>}
 */
async function copy(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    // A page opened over plain HTTP from another machine has no clipboard object.
    return document.execCommand("copy");
  }
}

/**
 * @param {string} name
 * @param {string} launcher The text of the local file.
 */
export function overlayCard(name, launcher) {
  const { title, about, options, size } = OVERLAYS[name];
  const form = optionsForm(options);
  const frame = Object.assign(el("iframe"), { title: `Preview: ${title}`, tabIndex: -1 });
  const url = Object.assign(el("input", "url"), { readOnly: true, ariaLabel: `URL: ${title}` });
  const copyButton = el("button", "button primary", "Copy URL");
  const file = Object.assign(el("a", "button", "Local file"), { download: `racefeedd-${name}.html` });
  const [dimensions, error] = [el("span", "size"), el("p", "error")];
  let typing = 0;

  function describe() {
    const chosen = readOptions(name, form.values());
    url.value = address(`overlay/${name}`, form.values());
    // An address has no "<" or quote left in it, so it cannot end the script that it goes into.
    const text = launcher.replace("OVERLAY_URL", () => JSON.stringify(url.value));
    file.href = `data:text/html;charset=utf-8,${encodeURIComponent(text)}`;
    setText(dimensions, `Source: ${size(chosen).map((pixels) => Math.ceil(pixels * (chosen.number("scale") ?? 1))).join(" × ")}`);
  }

  async function preview() {
    // Setting src would add a step to the browser's history with each change.
    if (frame.contentWindow) frame.contentWindow.location.replace(url.value);
    else frame.src = url.value;
    // An overlay keeps quiet about a delay that the daemon refuses, so this is the place to say it.
    const { delay } = form.values();
    setText(error, delay && (await ask(address("v1/state", { delay, view: "tower" }))).error);
  }

  form.element.addEventListener("input", () => {
    describe();
    clearTimeout(typing);
    typing = setTimeout(preview, TYPING_MS);
  });
  copyButton.addEventListener("click", async () => {
    setText(copyButton, (await copy(url)) ? "Copied" : "Press Ctrl-C");
    setTimeout(() => setText(copyButton, "Copy URL"), COPIED_MS);
  });
  describe();
  preview();

  const card = el("article", "panel card",
    el("div", "preview", frame),
    el("div", "settings",
      el("div", "title", el("h3", "", title), dimensions), el("p", "about", about),
      el("div", "copy", url, copyButton, file), error, form.element));
  card.id = `card-${name}`;
  return card;
}
