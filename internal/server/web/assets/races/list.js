// The list of every race, newest first, with a search. A page that shows it loads list.css.

/** @import { Race } from "../../racefeed.js" */
/** @import { Children } from "../ui/preact.js" */

import { delayedAddress, getDelayed } from "../lib/daemon.js";
import { kindName } from "../lib/session.js";
import { dotted, isolate } from "../lib/words.js";
import { withValue } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { html, useLayoutEffect, useState } from "../ui/preact.js";
import { raceDate, raceMark, raceTitle } from "./words.js";

/** How many are listed at first, and how many more at each request. */
const PAGE = 50;
/** The most that the daemon gives in one answer. */
const MOST_AT_ONCE = 1000;
const REFRESH_MS = 2000;
/** A search reads the whole archive, so it is repeated less often. */
const SEARCH_REFRESH_MS = 30_000;

/** @typedef {Race & {feed: string, key: string, recording?: string}} ListedRace */
/** @typedef {{races: ListedRace[], problem?: string}} Loaded */

/**
 * @param {number} wanted
 * @param {Loaded | undefined} before It stays if the daemon does not answer.
 * @returns {Promise<Loaded>}
 */
async function loadRaces(wanted, before) {
  /** @type {ListedRace[]} */
  const races = [];
  for (;;) {
    const limit = Math.min(MOST_AT_ONCE, wanted - races.length);
    const { data, error } = await getDelayed("v1/races", { feed: "*", limit, before: races.at(-1)?.started_at });
    if (!data) return { races: before?.races ?? [], problem: error };
    races.push(...data.races.reverse());
    if (data.races.length < limit || races.length >= wanted || !races.at(-1)?.started_at) return { races, problem: data.warning };
  }
}

/** @param {string} text Without its case and accents. */
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Whether each word of a search is in what the list says of a race.
 * @param {ListedRace} race
 * @param {string} search
 */
export function matches(race, search) {
  const text = fold(dotted(raceTitle(race), kindName(race), raceDate(race), race.started_at?.slice(0, 10), race.feed, `${raceMark(race)?.text ?? ""}`));
  return fold(search).split(/\s+/).every((word) => text.includes(word));
}

/**
 * The keys of the races that a driver of this name was in.
 * @param {string} driver
 * @returns {Promise<string[] | undefined>}
 */
async function racesOf(driver) {
  if (!driver) return [];
  return (await getDelayed("v1/races", { feed: "*", limit: MOST_AT_ONCE, driver })).data?.races.map((/** @type {ListedRace} */ race) => race.key);
}

/** @param {{race: ListedRace, withFeed: boolean, children: Children}} props */
function RaceRow({ race, withFeed, children }) {
  const mark = raceMark(race);
  const kind = race.name && fold(race.name) !== fold(kindName(race)) && kindName(race);
  return html`
    <li data-race=${race.key}>
      <div class="what">
        <a class="open" href=${delayedAddress("timing", { feed: race.feed, race: race.key })}>${raceTitle(race)}</a>
        ${mark && html` <b class="mark" data-tone=${mark.tone}>${mark.text}</b>`}
        <small class="note">${dotted(raceDate(race), kind, withFeed && isolate(race.feed), `Run ${race.run}`)}</small>
      </div>
      ${children}
    </li>`;
}

/**
 * @param {object} props
 * @param {(race: ListedRace) => Children} props.actions Draws the buttons of a row.
 * @param {unknown} [props.version] When it changes, the list is loaded again at once.
 */
export function RaceList({ actions, version }) {
  const [typed, setTyped] = useState("");
  const [listed, setListed] = useState(PAGE);
  const search = typed.trim();
  // One more than is listed tells whether there are older ones.
  const [loaded, refresh] = usePoll(
    (/** @type {Loaded | undefined} */ before) => loadRaces(search ? Infinity : listed + 1, before), search ? SEARCH_REFRESH_MS : REFRESH_MS, [!search]);
  const [driven] = usePoll(() => racesOf(search), SEARCH_REFRESH_MS, [search]);
  useLayoutEffect(() => void (loaded && refresh()), [listed, version]);

  const all = loaded?.races ?? [];
  const found = search ? all.filter((race) => matches(race, search) || driven?.includes(race.key)) : all;
  const withFeed = all.some((race) => race.feed !== all[0].feed);
  const none = search ? "No race matches. A driver is found by the whole name." : "There has been no race yet.";
  return html`
    <div class="race-list">
      <input id="race-search" type="search" aria-label="Search" placeholder="Search by track, session, date or driver" maxlength="40" autocomplete="off"
        value=${typed} onInput=${withValue(setTyped)} />
      <p id="races-problem" class="error" role="alert">${loaded?.problem}</p>
      <ul id="races">
        ${found.slice(0, listed).map((race) => html`<${RaceRow} key=${race.key} race=${race} withFeed=${withFeed}>${actions(race)}<//>`)}
      </ul>
      ${loaded && !loaded.problem && !found.length && html`<p id="no-races" class="note">${none}</p>`}
      ${found.length > listed && html`<button id="older" type="button" class="button" onClick=${() => setListed(listed + PAGE)}>Older races</button>`}
    </div>`;
}
