// The championship's page, which anyone may read.

/** @import { ListedSeason, Standings } from "./standings.js" */

import { delayedAddress, getDelayed } from "../lib/daemon.js";
import { dotted } from "../lib/words.js";
import { applyPageLook, urlOptions, withLook } from "../overlay/look.js";
import { stage } from "../standings/table.js";
import { Select, withValue } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html, render, useLayoutEffect, useState } from "../ui/preact.js";
import { useAddress } from "./address.js";
import { Adjustments } from "./adjustments.js";
import { Calendar } from "./calendar.js";
import { TitleRace } from "./chart.js";
import { Leaders } from "./leaders.js";
import { Picture } from "./pictures.js";
import { byClass, roundName } from "./standings.js";
import { StandingsTable } from "./table.js";

const STANDINGS_MS = 4000;
const SELDOM_MS = 30_000;

/** @typedef {ReturnType<typeof useAddress>} Address */

/** The league's look, which it also gives to the page. */
function useLook() {
  const [look] = usePoll(async (/** @type {Record<string, string> | undefined} */ before) => {
    const { data } = await getDelayed("v1/show");
    return withLook(data?.look ?? before, urlOptions());
  }, SELDOM_MS);
  // The league's style sheet is written for the graphics.
  if (look) applyPageLook({ ...look, css: "" });
  return look;
}

/**
 * While the daemon does not answer, the last standings stay, with the error.
 * @param {Record<string, string | undefined>} query
 */
function useStandings(query) {
  /** @type {import("../lib/poller.js").Load<{standings?: Standings, error?: string, status?: number}>} */
  const load = async (before) => {
    const { data, status, error } = await getDelayed("v1/standings", query);
    return { standings: data ?? (status === 404 ? undefined : before?.standings), error, status };
  };
  const [loaded = {}, refresh] = usePoll(load, STANDINGS_MS);
  // The page keeps what it shows until the answer has come, and so keeps its place.
  useLayoutEffect(() => void refresh(), [JSON.stringify(query)]);
  return loaded;
}

/** @param {Standings} standings */
function stageInFull(standings) {
  const { after, rounds } = standings;
  return after ? dotted(`${stage(standings)} of ${rounds.length}`, rounds[after - 1].name) : "Before the first round";
}

/** @param {{standings?: Standings, logo?: string, go: Address[1]}} props */
function Masthead({ standings, logo, go }) {
  const [seasons = []] = usePoll(async () => /** @type {ListedSeason[] | undefined} */ ((await getDelayed("v1/seasons")).data?.seasons), SELDOM_MS);
  const title = standings ? standings.title || standings.season : "Championship";
  document.title = `${title} · racefeedd`;
  return html`
    <header class="masthead">
      <${Picture} class="league" file=${logo} />
      <div><h1>${title}</h1><p id="stage">${standings && stageInFull(standings)}</p></div>
      ${standings?.live && html`<span id="live" class="pill" role="status">As it stands</span>`}
      ${seasons.length > 1 && html`
        <${Select} id="season" aria-label="Season" choices=${seasons.map(({ name, title: own }) => [name, own || name])} value=${standings?.season}
          onInput=${withValue((season) => go({ season, class: "", after: "" }))} />`}
    </header>`;
}

/** @param {{standings: Standings, query: Record<string, string>, address: Address}} props */
function Toolbar({ standings: { season, classes, rounds }, query, address: [chosen, go] }) {
  const choice = (/** @type {string} */ name, /** @type {string} */ value, /** @type {string} */ label) =>
    html`<button class="button" aria-pressed=${(chosen[name] ?? "") === value} onClick=${() => go({ [name]: value })}>${label}</button>`;
  const run = rounds.flatMap(({ sessions = [] }, i) => (sessions.some(({ state }) => state === "counted") ? [[`${i + 1}`, `After ${i + 1} · ${roundName(rounds, i)}`]] : []));
  const csv = delayedAddress("v1/standings", { ...query, season, class: chosen.class, format: "csv" });
  const [picture, setPicture] = useState(/** @type {{busy?: boolean, error?: string}} */ ({}));
  async function saveAsPicture() {
    setPicture({ busy: true });
    const saved = import("../picture/save.js").then(({ savePicture }) => savePicture("standings", { ...query, season, class: chosen.class }));
    setPicture({ error: await saved.catch(() => "The picture was not saved: racefeedd is not answering") });
  }
  return html`
    <nav class="toolbar">
      <div id="of" class="choices">${choice("of", "", "Drivers")}${choice("of", "teams", "Teams")}</div>
      ${classes && html`<div id="classes" class="choices">${choice("class", "", "All classes")}${classes.map((name) => choice("class", name, name))}</div>`}
      ${run.length > 0 && html`<${Select} id="after" aria-label="Round" choices=${[["", "Latest"], ...run]} value=${chosen.after ?? ""} onInput=${withValue((after) => go({ after }))} />`}
      <div class="downloads">
        <a id="csv" class="button" href=${csv} download>CSV</a>
        <button id="picture" class="button" disabled=${picture.busy} onClick=${saveAsPicture}>Save as picture</button>
      </div>
    </nav>
    <p class="error" role="alert">${picture.error}</p>`;
}

/** @param {{standings: Standings, name: string, entries: import("./standings.js").ColouredEntry[]}} props The drivers or the teams of one class. */
function Championship({ standings, name, entries }) {
  const [picked, setPicked] = useState("");
  const shared = { standings, entries, picked, onPick: (/** @type {string} */ next) => setPicked(next === picked ? "" : next) };
  return html`
    <section class="championship">
      ${name && html`<h2>${name}</h2>`}
      <${Leaders} of=${standings.of} entries=${entries} />
      <div class="figures">
        <${Panel} title="Standings"><${StandingsTable} ...${shared} /><//>
        <div class="beside">
          ${standings.after > 0 && html`<${TitleRace} ...${shared} />`}
          <${Adjustments} rounds=${standings.rounds} entries=${entries} />
        </div>
      </div>
    </section>`;
}

function Page() {
  const address = useAddress();
  const [chosen, go] = address;
  const query = { season: chosen.season, of: chosen.of, after: chosen.after, live: chosen.after ? undefined : "true" };
  const [look, { standings, error, status }] = [useLook(), useStandings(query)];
  // The chart's colours are worked out once, for the theme.
  if (!look) return undefined;
  const groups = standings ? byClass(standings).filter(({ name }) => !chosen.class || name.toLowerCase() === chosen.class.toLowerCase()) : [];
  const noSeason = chosen.season ? `There is no season “${chosen.season}”.` : "There is no season yet. Its organiser makes one on the page Seasons, beside the control room.";
  return html`
    <${Masthead} standings=${standings} logo=${look.logo} go=${go} />
    <main>
      ${error && html`<p id="problem" class="panel empty" role="status">${status === 404 ? noSeason : `Not up to date: ${error}`}</p>`}
      ${standings && html`
        <${Toolbar} standings=${standings} query=${query} address=${address} />
        ${groups.map((group) => html`<${Championship} key=${group.name} standings=${standings} ...${group} />`)}
        ${!groups.length && html`<p class="panel empty">${standings.after ? `No ${standings.of} are in these standings.` : "The standings will be here after the first race."}</p>`}
        ${standings.rounds.length > 0 && html`<${Calendar} standings=${standings} />`}`}
    </main>
    <footer><a href=${delayedAddress("timing")}>Live timing</a></footer>`;
}

render(html`<${Page} />`, document.body);
