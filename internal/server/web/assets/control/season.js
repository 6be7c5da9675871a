// The season that the present race counts for.

/** @import { Race, State } from "../../racefeed.js" */
/** @import { ListedSeason, Standings } from "../season/standings.js" */
/** @import { Season as Document } from "../seasons/document.js" */

import { address } from "../lib/daemon.js";
import { dotted } from "../lib/words.js";
import { roundName } from "../season/standings.js";
import { NO_POINTS, roundFor, tableFor, tablesOf, withSession } from "../seasons/document.js";
import { getSeason, getStandings, listSeasons, putSeason } from "../seasons/store.js";
import { Select, withValue } from "../ui/form.js";
import { usePoll } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";
import { toast } from "../ui/toast.js";

const REFRESH_MS = 3000;

/** @typedef {{name: string, season: Document, etag?: string, rounds: Standings["rounds"]}} Loaded `rounds` has the sessions' tracks. */

/**
 * Loads the list of seasons, and one of them: the one that was picked, or else the one that has the race, or else the one last changed.
 * @param {string} key
 * @param {string | undefined} picked
 * @param {Loaded | undefined} before
 * @returns {Promise<{seasons: ListedSeason[], loaded?: Loaded} | undefined>}
 */
async function load(key, picked, before) {
  const seasons = await listSeasons();
  if (!seasons?.length) return seasons && { seasons };
  const { name } = seasons.find((listed) => listed.name === picked) ?? seasons.find(({ races }) => races.includes(key)) ?? seasons[0];
  const { data: season, etag } = await getSeason(name);
  const rounds = before?.name === name && before.etag === etag ? before.rounds : (await getStandings(name))?.rounds;
  return season && rounds && { seasons, loaded: { name, season, etag, rounds } };
}

/** @typedef {{race: Race & {key: string}, loaded: Loaded, store: (season: Document) => void, busy: boolean, changing: boolean}} Props */

/** @type {(loaded: Loaded, round: number, roundsName: string | undefined, table: string) => string} Such as "GT Cup · round 3 · Spa · race points". */
const placeText = ({ name, season }, round, roundsName, table) =>
  dotted(season.title || name, `round ${round + 1}`, roundsName, table === NO_POINTS ? table : `${table} points`);

/** @param {Props} props */
function Join({ race, loaded, store, busy, changing }) {
  const { season, rounds } = loaded;
  const [chosen, choose] = useState(/** @type {{round?: number, table?: string}} */ ({}));
  const tables = tablesOf(season);
  const { round = roundFor(race.track, rounds), table = tableFor(race, Object.keys(tables)) } = chosen;
  const roundChoices = [
    ...season.rounds.map((_, i) => [`${i}`, `${i + 1} · ${roundName(season.rounds, i)}`]),
    [`${season.rounds.length}`, dotted(`${season.rounds.length + 1}`, race.track) + " (new)"],
  ];
  const join = () => store({
    ...season,
    points: table in tables ? season.points : { ...tables, [NO_POINTS]: [0] },
    rounds: withSession(season.rounds, round, { race: race.key, points: table, fastest_lap: table === NO_POINTS ? false : undefined }, race.track),
  });
  return html`
    <p id="would-count" class="note wide" hidden=${changing}>${placeText(loaded, round, season.rounds[round]?.name || race.track, table)}</p>
    <label hidden=${!changing}>Round <${Select} id="season-round" choices=${roundChoices} value=${`${round}`} onInput=${withValue((index) => choose({ ...chosen, round: Number(index) }))} /></label>
    <label hidden=${!changing}>
      Points
      <${Select} id="season-table" choices=${[...new Set([...Object.keys(tables), NO_POINTS])].map((name) => [name, name])} value=${table}
        onInput=${withValue((name) => choose({ ...chosen, table: name }))} />
    </label>
    <button id="join-season" class="button primary wide" disabled=${busy} onClick=${join}>Count this session</button>`;
}

/** @param {Props & {round: number}} props */
function Counted({ race, loaded, store, busy, changing, round }) {
  const { season } = loaded;
  const { name, sessions = [] } = season.rounds[round];
  const table = sessions.find((session) => session.race === race.key)?.points ?? "race";
  function leave() {
    const others = sessions.filter((session) => session.race !== race.key);
    // A round that joining made goes again, unless an adjustment needs it. One that was planned under another name stays.
    const made = !others.length && round === season.rounds.length - 1 && (name ?? "") === (race.track ?? "") && !season.adjustments?.some((each) => each.round === round + 1);
    store({ ...season, rounds: made ? season.rounds.slice(0, round) : season.rounds.map((each, i) => (i === round ? { ...each, sessions: others } : each)) });
  }
  return html`
    <p id="counts-for" class="wide" data-tone=${race.void ? "slower" : "gain"}>
      ${race.void ? "Void, so it scores nothing in" : "Counts for"} ${placeText(loaded, round, name, table)}
    </p>
    <button id="leave-season" class="button wide" hidden=${!changing} disabled=${busy} onClick=${leave}>Take it out of the season</button>`;
}

/** @param {{race: Props["race"]}} props */
function SeasonOfRace({ race }) {
  const [picked, pick] = useState(/** @type {string | undefined} */ (undefined));
  const [busy, setBusy] = useState(false);
  const [changing, setChanging] = useState(false);
  /** @type {import("../lib/poller.js").Load<NonNullable<Awaited<ReturnType<typeof load>>>>} */
  const reload = (before) => load(race.key, picked, before?.loaded);
  const [{ seasons, loaded } = {}, refresh] = usePoll(reload, REFRESH_MS, [picked]);
  if (!seasons || !loaded) return html`<${Panel} id="season" title="Season" aside=${seasons && html`<a class="note" href=${address("seasons")}>Make one</a>`} />`;

  const store = async (/** @type {Document} */ season) => {
    setBusy(true);
    toast((await putSeason(loaded.name, season, loaded.etag)).error);
    await refresh();
    setBusy(false);
  };
  const round = loaded.season.rounds.findIndex(({ sessions = [] }) => sessions.some((session) => session.race === race.key));
  const change = html`<button id="change-season" class="button small" aria-expanded=${changing} onClick=${() => setChanging(!changing)}>${changing ? "Hide" : "Change"}</button>`;
  return html`
    <${Panel} id="season" title="Season" aside=${change}>
      <div class="options padded">
        <${Select} id="season-name" class="wide" hidden=${!changing} aria-label="Season" choices=${seasons.map(({ name, title }) => [name, title || name])}
          value=${loaded.name} onInput=${withValue(pick)} />
        <${round < 0 ? Join : Counted} key=${loaded.name} ...${{ race, loaded, store, busy, changing, round }} />
        <a class="note wide" hidden=${!changing} href=${address("seasons", { season: loaded.name })}>Edit the season</a>
      </div>
    <//>`;
}

/** @param {{state: State}} props Nothing that was chosen for one session is kept for the next. */
export const Season = ({ state: { race } }) => race.key && html`<${SeasonOfRace} key=${race.key} race=${race} />`;
