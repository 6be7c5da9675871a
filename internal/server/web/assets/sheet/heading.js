// The heading of a full-screen graphic.

import { el, setText } from "../lib/dom.js";
import { dotted } from "../lib/words.js";
import { part } from "../overlay/graphic.js";
import { logoImage } from "../overlay/logo.js";

/** @param {import("../overlay/options.js").Options} options */
export function heading(options) {
  const logo = logoImage("sheet-logo");
  logo.set(options.logo);
  const title = part("title", el("h1", "sheet-title clip"));
  const group = part("class", el("b", "sheet-class clip"));
  const about = part("about", el("p", "sheet-about"));
  const status = part("status", el("b", "sheet-status"));
  const page = part("page", el("span", "sheet-folio"));
  const details = el("div", "sheet-details", group, about, status, page);
  return {
    element: part("header", el("header", "sheet-head", part("logo", logo.element), title, details)),

    /**
     * @param {object} content
     * @param {string} content.title Unless the options give one.
     * @param {(string | false | undefined)[]} content.about
     * @param {string} [content.className]
     * @param {string} [content.status]
     * @param {number} content.page From 0.
     * @param {number} content.pages
     */
    update(content) {
      setText(title, options.title ?? content.title);
      setText(group, content.className);
      setText(about, dotted(...new Set(content.about)));
      setText(status, content.status);
      setText(page, content.pages > 1 ? `${content.page + 1} / ${content.pages}` : "");
    },
  };
}
