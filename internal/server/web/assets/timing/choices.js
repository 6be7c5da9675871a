// The links and buttons that choose a feed, a race or a class.

/** @import { Row } from "../../racefeed.js" */
/** @import { Directory } from "./directory.js" */

import { byId, el, keyedList, setText } from "../lib/dom.js";
import { chosen, go, inPage, linkTo } from "./url.js";

const syncFeeds = keyedList(byId("feeds"), (feed) => {
  const about = el("span", "about clip");
  return { element: inPage(el("a", "button", el("span", "clip", feed), about)), feed, about };
});

/**
 * @param {Directory} directory
 * @param {string} shown The feed that is shown, if there is one.
 */
export function drawFeeds({ feeds = new Map(), demo }, shown) {
  const names = [...new Set([...feeds.keys(), shown])].filter(Boolean).sort();
  byId("feed-choice").hidden = !names.length;
  for (const { element, feed, about } of syncFeeds(names)) {
    const state = feeds.get(feed);
    element.href = linkTo({ feed, run: "" });
    element.setAttribute("aria-current", String(feed === shown));
    if (demo?.running && demo.feed === feed) setText(about, "Simulated");
    else if (feed === shown || !state?.race.run) setText(about, "");
    else setText(about, state.live || state.race.replay ? state.race.track : "No data");
  }
}

const presentLink = inPage(/** @type {HTMLAnchorElement} */ (byId("present")));

/**
 * @param {Directory} directory
 * @param {string} feed The feed that is shown.
 */
export function drawRaceLinks({ hasArchive, feeds }, feed) {
  byId("all-races").hidden = !hasArchive;
  presentLink.hidden = !chosen("run") && !chosen("race");
  presentLink.href = linkTo({ run: "", racer: "", feed: feeds?.has(feed) ? feed : "" });
}

const syncClasses = keyedList(byId("classes"), (name) => {
  const element = el("button", "button", el("span", "clip", name || "All"));
  element.addEventListener("click", () => go(linkTo({ class: name })));
  return { element, name };
});

/**
 * @param {Row[]} standings
 * @param {string} shown
 */
export function drawClasses(standings, shown) {
  const classes = standings.flatMap((row) => (row.class_pos === 1 ? [row.class ?? ""] : []));
  for (const { element, name } of syncClasses(classes.length ? ["", ...classes] : [])) {
    element.setAttribute("aria-pressed", String(name === shown));
  }
}
