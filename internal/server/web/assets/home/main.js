// The home page.

/** @import { State } from "../../racefeed.js" */
/** @import { Feed, Ingest, Refusals } from "./problems.js" */

import { pageOptions } from "../../racefeed.js";
import { delayedAddress, getJSON } from "../lib/daemon.js";
import { takeKeyFromAddress, tryKey } from "../lib/key.js";
import { useCatalogue } from "../ui/catalogue.js";
import { usePoll } from "../ui/hooks.js";
import { NotKept, PageHeader } from "../ui/layout.js";
import { html, render } from "../ui/preact.js";
import { Cards } from "./cards.js";
import { diagnose, diagnoseFailure, mainFeed } from "./diagnosis.js";
import { senderProblems, viewerProblems } from "./problems.js";
import { ReplayControls, useReplay } from "./replay.js";
import { Feeds, Headline, Problems, Senders } from "./status.js";

const REFRESH_MS = 1000;

/**
 * What the daemon says of itself.
 * @typedef {object} Report
 * @property {string} [version]
 * @property {{status: number, error?: string}} [failure] Why the rest is missing.
 * @property {"origin" | "edge" | "replay"} [role]
 * @property {Feed[]} [feeds]
 * @property {State} [state] The main feed's.
 * @property {Ingest} [ingest] An edge has none.
 * @property {Refusals} [refusals]
 * @property {string} [launcher] The text of the local file. Once it has loaded it is kept, and so the cards stay through an outage.
 */

/** @type {import("../lib/poller.js").Load<Report>} */
async function loadReport(before) {
  const [health, list] = await Promise.all([getJSON("healthz"), getJSON("v1/feeds")]);
  const { role, version } = health.data ?? {};
  if (!list.data || !role) return { version, failure: list, launcher: before?.launcher };
  const { feeds } = list.data;
  const live = role === "replay" ? undefined : mainFeed(feeds);
  const [ingest, state, launcher] = await Promise.all([
    role === "edge" ? undefined : getJSON("v1/ingest"),
    live && getJSON("v1/state", { feed: live.feed, view: "tower" }),
    before?.launcher ?? fetch(new URL("launcher.txt", import.meta.url)).then((answer) => answer.text(), () => undefined),
  ]);
  if (ingest?.error || state?.error) return undefined;
  return { version, role, feeds, state: state?.data, ingest: ingest?.data, refusals: ingest?.data ?? list.data, launcher };
}

function Home() {
  const [{ version, failure, role, feeds = [], state, ingest, refusals = {}, launcher } = {}] = usePoll(loadReport, REFRESH_MS);
  const catalogue = useCatalogue();
  const [replay, refreshReplay] = useReplay(role === "replay");
  const ready = role && (role !== "replay" || replay);
  const diagnosis = failure ? diagnoseFailure(failure, !!pageOptions().token) : ready && diagnose(feeds, state, ingest, replay);
  const problems = [...(ingest ? senderProblems(ingest, role === "replay") : []), ...viewerProblems(refusals)];
  // An edge has the show, but is steered from its origin.
  const control = role !== "edge" && delayedAddress("control");
  return html`
    <${PageHeader} title="racefeedd" subtitle=${version}>
      ${control && html`<a id="control" class="button primary" href=${control}>Control room</a>`}
      <a id="timing" class="button" href=${delayedAddress("timing")}>Live timing</a>
      <a id="season" class="button" href=${delayedAddress("season")}>Championship</a>
    <//>
    <main>
      <${Headline} ...${diagnosis} needsToken=${failure?.status === 401} />
      ${replay && html`<${ReplayControls} replay=${replay} refresh=${refreshReplay} feed=${feeds.find((feed) => feed.followed) ?? feeds.at(0)} />`}
      <${NotKept} ...${ingest} />
      <${Problems} problems=${problems.filter(({ text }) => text !== diagnosis?.detail)} />
      <div class="tables"><${Feeds} feeds=${feeds} /><${Senders} ...${ingest} replaying=${role === "replay"} /></div>
      ${launcher && catalogue && html`<${Cards} catalogue=${catalogue} launcher=${launcher} feeds=${feeds} control=${control} />`}
    </main>`;
}

if (takeKeyFromAddress()) tryKey();
render(html`<${Home} />`, document.body);
