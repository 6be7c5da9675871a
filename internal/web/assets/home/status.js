// The top of the home page: the verdict, the problems, the feeds and the senders.

/** @import { Diagnosis, Feed, Ingest } from "./diagnosis.js" */

import { byId, el, keyedList, setData, setText } from "../lib/dom.js";
import { ago, problems } from "./diagnosis.js";

const syncChecks = keyedList(byId("checks"), (text) => ({ element: el("li", "", text) }));

/** @param {Diagnosis} diagnosis */
export function drawVerdict({ level, verdict, detail, checks = [] }) {
  setData(byId("status"), "level", level);
  setText(byId("verdict"), verdict);
  setText(byId("detail"), detail);
  syncChecks(checks);
}

/**
 * A list of rows of text, in a panel that is hidden while it is empty. Rows are
 * updated in place, so that their text can be selected and copied.
 * @param {string} id
 * @param {"tr" | "li"} rowTag
 * @param {(keyof HTMLElementTagNameMap)[]} cellTags
 */
function listing(id, rowTag, cellTags) {
  const sync = keyedList(byId(id), () => ({ element: el(rowTag, "", ...cellTags.map((tag) => el(tag))) }));
  return (/** @type {[key: string, ...cells: (string | number | undefined)[]][]} */ rows) => {
    byId(`${id}-panel`).hidden = !rows.length;
    sync(rows.map(([key]) => key)).forEach(({ element }, i) => {
      [...element.children].forEach((cell, k) => setText(cell, rows[i][k + 1]));
    });
  };
}

const drawProblems = listing("problems", "li", ["b", "span", "small"]);
const drawFeeds = listing("feeds", "tr", ["td", "td", "td", "td"]);
const drawSenders = listing("senders", "tr", ["td", "td", "td", "td"]);

/**
 * @param {Feed[]} feeds
 * @param {Ingest} [ingest]
 * @param {string} [said] What the verdict says already.
 */
export function drawAccount(feeds, ingest, said) {
  drawProblems((ingest ? problems(ingest) : []).filter(({ text }) => text !== said).map(({ id, title, text, when }) => [id, title, text, when]));
  drawFeeds(feeds.map(({ feed, live, racers, race }) => [feed, feed, race.track, racers, live ? race.phase : "quiet"]));
  drawSenders((ingest?.senders ?? []).map(({ addr, format, rate_hz, ago_ms, refused }) => [
    addr, addr, format, rate_hz ? `${Math.round(rate_hz)}/s` : ago(ago_ms), refused,
  ]));
}
