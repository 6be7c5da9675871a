// The top of the home page: the headline, the problems, the feeds and the senders.

/** @import { Feed, Ingest, Problem } from "./problems.js" */

import { address } from "../lib/daemon.js";
import { Panel } from "../ui/layout.js";
import { html } from "../ui/preact.js";
import { isDemo } from "./diagnosis.js";
import { ago } from "./problems.js";

/** @param {Partial<import("./diagnosis.js").Diagnosis> & {needsToken: boolean}} props */
export const Headline = ({ level, headline = "Asking racefeedd…", detail, checks = [], toGames, needsToken }) => html`
  <section id="status" class="panel status" data-level=${level}>
    <div role="status"><h2 id="verdict">${headline}</h2><p id="detail">${detail}</p></div>
    <ol id="checks" class="checks">${checks.map((text) => html`<li>${text}</li>`)}</ol>
    ${toGames && html`<a id="to-games" class="button primary" href=${address("games")}>${toGames}</a>`}
    ${needsToken && html`
      <form id="token-form" class="copy">
        <input name="token" autocomplete="off" spellcheck=${false} aria-label="Token" placeholder="Token" required />
        <button class="button primary">Open</button>
      </form>`}
  </section>`;

/** @param {{problems: Problem[]}} props */
export const Problems = ({ problems }) => html`
  <${Panel} id="problems-panel" title="Needs attention" hidden=${!problems.length}>
    <ul id="problems" class="problems">
      ${problems.map(({ id, title, text, when }) => html`<li key=${id}><b>${title}</b><span>${text}</span><small>${when}</small></li>`)}
    </ul>
  <//>`;

/** @param {{id: string, title: string, headings: string[], rows: unknown[][]}} props A row's first cell is its key. */
const Table = ({ id, title, headings, rows }) => html`
  <${Panel} id="${id}-panel" title=${title} hidden=${!rows.length}>
    <table>
      <thead><tr>${headings.map((text) => html`<th>${text}</th>`)}</tr></thead>
      <tbody id=${id}>${rows.map((cells) => html`<tr key=${cells[0]}>${cells.map((text) => html`<td>${text}</td>`)}</tr>`)}</tbody>
    </table>
  <//>`;

/** @param {{feeds: Feed[]}} props */
export function Feeds({ feeds }) {
  // A feed that has no race has nothing to list: its game is in a menu, or it was the demo's.
  const rows = feeds.filter(({ race }) => race.run).map((each) => {
    const { feed, live, racers, race } = each;
    return [isDemo(each) ? `${feed} (simulated)` : feed, race.track, racers, live || race.replay ? race.phase : "not live"];
  });
  return html`<${Table} id="feeds" title="Feeds" headings=${["Feed", "Track", "Racers", "Phase"]} rows=${rows} />`;
}

/** @param {Partial<Ingest> & {replaying: boolean}} props A recording is read ahead of what viewers see, so its rate means nothing. */
export function Senders({ senders = [], demo, replaying }) {
  const rows = senders.filter(({ addr }) => addr !== demo?.addr || demo.running).map(({ addr, format, datagrams, rate_hz, ago_ms, refused }) => [
    addr === demo?.addr ? "the demo" : addr, format, replaying ? datagrams : rate_hz ? `${Math.round(rate_hz)}/s` : ago(ago_ms), refused,
  ]);
  return html`<${Table} id="senders" title="Senders" headings=${["From", "Format", "Datagrams", "Refused"]} rows=${rows} />`;
}
