// The page on which a steward watches a recorded race's incidents.

/** @import { Race, RaceEvent } from "../../racefeed.js" */

import { address } from "../lib/daemon.js";
import { call } from "../lib/key.js";
import { dotted } from "../lib/words.js";
import { raceDate, raceTitle } from "../races/words.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { renderPage } from "../ui/operator.js";
import { html, useLayoutEffect, useMemo, useState } from "../ui/preact.js";
import { Controls } from "./controls.js";
import { MountedGraphic } from "./graphic.js";
import { IncidentWords, namesOf, RUN_UP_MS, TYPES } from "./incident.js";
import { usePlayer } from "./player.js";

/** How often the incidents are loaded again, while the race goes on and after it. */
const [RUNNING_MS, FINISHED_MS] = [3000, 30_000];
/** How long an outline that is not whole yet is used. Each request plays the start of the race. */
const OUTLINE_MS = 30_000;
const TOWER = { columns: "class,number,name,gap,interval", rows: "256" };

const query = new URLSearchParams(location.search);
const key = query.get("race") ?? "";

/** @typedef {{race: Race, names: Map<string, string>, incidents: RaceEvent[]}} RaceRecord */
/** @typedef {{from?: number, incident?: number}} Choice Where the review was last sent, which the page's address also has. */

/** @type {(name: string) => number | undefined} */
const numberIn = (name) => (Number.isFinite(parseFloat(query.get(name) ?? "")) ? Number(query.get(name)) : undefined);

/** @type {import("../lib/poller.js").Load<RaceRecord>} A refusal is left for the review itself to report. */
async function loadRecord() {
  const [results, events] = await Promise.all([call("GET", "v1/results", { race: key }), call("GET", "v1/events", { race: key, type: TYPES.join() })]);
  if (!results.data || !events.data) return undefined;
  const incidents = /** @type {RaceEvent[]} */ (events.data.events).sort((a, b) => a.t_ms - b.t_ms);
  return { race: results.data.race, names: namesOf(results.data.results), incidents };
}

/** @type {{answer: Awaited<ReturnType<typeof call>>, until: number} | undefined} */
let outline;

async function loadOutline() {
  if (!outline?.answer.data || performance.now() > outline.until) {
    const answer = await call("GET", "v1/review/track", { race: key });
    outline = { answer, until: answer.data?.whole ? Infinity : performance.now() + OUTLINE_MS };
  }
  return outline.answer;
}

function Review() {
  const [record] = usePoll(loadRecord, (loaded) => (loaded?.race.phase === "finished" ? FINISHED_MS : RUNNING_MS));
  const [choice, setChoice] = useState(/** @type {Choice} */ ({ from: numberIn("from"), incident: numberIn("incident") }));
  const player = usePlayer(key, choice.from, record?.race.t_ms);
  const { state, status } = player;
  const incident = record?.incidents.find(({ n }) => n === choice.incident);
  const marked = [incident?.id, incident?.with].filter((id) => id !== undefined);

  /** @param {Choice} next */
  function choose(next) {
    setChoice(next);
    player.play(next.from);
    history.replaceState(null, "", address("review", { race: key, ...next }));
  }

  // In a long list or a large field, what was chosen may be out of sight.
  useLayoutEffect(() => {
    if (status !== "playing" || !marked.length) return;
    for (const selector of ["#incidents [aria-current=true]", `.tower [data-id="${CSS.escape(marked[0])}"]`]) reveal(document.querySelector(selector));
  }, [incident?.n, status === "playing" && (state?.seq ?? 0) > 2]);

  const items = useMemo(() => record?.incidents.map((event) => html`
    <li key=${event.n}>
      <button class="line" aria-current=${event === incident} onClick=${() => choose({ from: event.t_ms - RUN_UP_MS, incident: event.n })}>
        <${IncidentWords} event=${event} names=${record.names} />
      </button>
    </li>`), [record, incident]);

  return html`
    <h2 id="race" class="clip">${record && dotted(raceTitle(record.race), raceDate(record.race))}</h2>
    <p id="error" class="not-kept" role="alert" hidden=${!player.error}>${player.error}</p>
    <div class="review" data-status=${status}>
      <${Controls} player=${player} endMs=${record?.race.t_ms} onAgain=${() => choose(choice)} onGo=${(/** @type {number} */ from) => choose({ ...choice, from })} />
      <section class="panel map-panel" aria-label="Map" ref=${measureRoom}>
        <${MountedGraphic} name="map" options=${{}} loadOutline=${loadOutline} state=${state} marked=${marked} />
      </section>
      <section class="panel timing-panel scrolls" aria-label="Timing">
        <${MountedGraphic} name="tower" options=${TOWER} state=${state} marked=${marked} />
      </section>
      <${Panel} title="Incidents" id="incidents-panel">
        <ul id="incidents" class="list scrolls" data-empty=${record && "None reported in this race. Type a time to watch any moment."}>${items}</ul>
      <//>
    </div>`;
}

/** @param {Element | null} element Scrolls only its own list, and only if it is out of sight there. */
function reveal(element) {
  const list = element?.closest(".scrolls");
  if (!element || !list) return;
  const [own, around] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
  if (own.top < around.top || own.bottom > around.bottom) list.scrollTop += own.top - around.top - around.height / 2;
}

/** @param {HTMLElement | null} panel Tells the style sheet how large the map may be. */
function measureRoom(panel) {
  if (!panel) return;
  new ResizeObserver(() => {
    panel.style.setProperty("--room-width", `${panel.clientWidth}px`);
    panel.style.setProperty("--room-height", `${panel.clientHeight}px`);
  }).observe(panel);
}

const NoRace = () => html`<p class="panel lock">Choose a race to review in the <a href=${address("races")}>list of races</a>.</p>`;

renderPage("Review", key ? Review : NoRace);
