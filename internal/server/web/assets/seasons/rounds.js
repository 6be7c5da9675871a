// The editor's panel for the rounds, and the races in them.

/** @import { ListedRace } from "../races/list.js" */
/** @import { Round, Session } from "../season/standings.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Fields, SessionFields } from "./fields.js" */

import { address } from "../lib/daemon.js";
import { RaceList } from "../races/list.js";
import { raceTitle } from "../races/words.js";
import { roundName, STATES } from "../season/standings.js";
import { Select, withValue } from "../ui/form.js";
import { Panel } from "../ui/layout.js";
import { html, useLayoutEffect, useRef, useState } from "../ui/preact.js";
import { rowChanges, SignButton, Text } from "./controls.js";
import { NO_POINTS, roundFor, tableFor, withSession } from "./document.js";
import { reorderRounds } from "./fields.js";

/** In a long season, only so many of the rounds that have been run are shown at first. */
const RECENT_ROUNDS = 3;

/** @typedef {Partial<Pick<Session, "name" | "kind" | "track" | "state">>} About What is known of a race. */

/** @param {{fields: Fields, session: SessionFields, about?: About, update: (changes: Partial<SessionFields>) => void, remove: () => void}} props */
function SessionRow({ fields, session: { race, points, multiplier, bonus }, about, update, remove }) {
  const title = !about || about.state === "missing" ? race : raceTitle({ ...about, phase: "finished" });
  return html`
    <div class="entered">
      <p class="race clip"><a href=${address("timing", { race })} target="_blank">${title}</a> <b data-tone="slower">${STATES[about?.state ?? "counted"]}</b></p>
      <${Select} name="table" aria-label="Points table" choices=${[...fields.tables.map(({ name }) => name), NO_POINTS].map((name) => [name, name])} value=${points}
        onInput=${withValue((name) => update({ points: name }))} />
      <label title="Multiplies the points, such as 0.5 for half">
        ×<${Text} name="multiplier" aria-label="Multiplier" inputmode="decimal" placeholder="1" value=${multiplier} set=${(/** @type {string} */ text) => update({ multiplier: text })} />
      </label>
      ${fields.bonus && html`<label><input type="checkbox" checked=${bonus} onInput=${() => update({ bonus: !bonus })} />Fastest lap</label>`}
      <${SignButton} label="Take this race out" onClick=${remove} />
    </div>`;
}

/** @param {{title: string, actions: (race: ListedRace) => unknown, close: () => void}} props */
function Picker({ title, actions, close }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return html`
    <dialog ref=${dialog} aria-label=${title} onClose=${close}>
      <header class="line"><h2 class="grow">${title}</h2><button id="picked" class="button primary" onClick=${close}>Done</button></header>
      <div class="padded"><${RaceList} actions=${actions} /></div>
    </dialog>`;
}

/** @param {{draft: Draft, stored?: Round[], after?: number}} props `stored` are the rounds as they were last saved, and `after` the latest that has been run. */
export function Rounds({ draft: { fields, change }, stored = [], after = 0 }) {
  const { rounds } = fields;
  const rows = rowChanges(rounds, (changed) => change({ rounds: changed }));
  // Without a round, each race that is picked goes into the one that suits it.
  const [picking, setPicking] = useState(/** @type {{round?: number} | undefined} */ (undefined));
  const [picked, setPicked] = useState(/** @type {Record<string, About>} */ ({}));
  /** @type {Record<string, About | undefined>} */
  const about = { ...picked, ...Object.fromEntries(stored.flatMap(({ sessions = [] }) => sessions).map((session) => [session.race, session])) };
  const indexes = rounds.map((_, i) => i);
  const [allShown, showAll] = useState(false);
  const folded = allShown || after < 2 * RECENT_ROUNDS ? 0 : after - RECENT_ROUNDS;

  /** @param {number} upper The index of a round, which changes places with the next. */
  function swap(upper) {
    if (upper < folded) showAll(true);
    change(reorderRounds(fields, indexes.map((i) => (i === upper ? i + 1 : i === upper + 1 ? upper : i))));
  }

  /** @param {ListedRace} race */
  function pickButton(race) {
    const within = rounds.findIndex(({ sessions }) => sessions.some((session) => session.race === race.key));
    if (within >= 0) return html`<button class="button" disabled>In round ${within + 1}</button>`;
    const round = picking?.round ?? roundFor(race.track, rounds.map(({ sessions }) => ({ sessions: sessions.map((session) => about[session.race] ?? {}) })));
    const points = tableFor(race, fields.tables.map(({ name }) => name));
    function add() {
      setPicked({ ...picked, [race.key]: race });
      const added = withSession(rounds, round, { race: race.key, points, multiplier: "", bonus: points !== NO_POINTS }, race.track);
      change({ rounds: /** @type {Fields["rounds"]} */ (added) });
    }
    return html`<button class="button" onClick=${add}>Add to round ${round + 1}</button>`;
  }

  return html`
    <${Panel} id="rounds" title="Rounds" aside=${folded > 0 && html`<button class="button small" onClick=${() => showAll(true)}>Show rounds 1 to ${folded}</button>`}>
      <ol class="rounds">
        ${rounds.map(({ sessions }, i) => {
          const entered = rowChanges(sessions, (changed) => rows.update(i, { sessions: changed }));
          return i >= folded && html`
            <li>
              <div class="line">
                <b class="number">${i + 1}</b>
                <${Text} aria-label="Name of round ${i + 1}" placeholder="Round ${i + 1}" ...${rows.bind(i, "name")} />
                <button class="button" onClick=${() => setPicking({ round: i })}>Add race</button>
                <${SignButton} label="Move up" sign="↑" disabled=${i === 0} onClick=${() => swap(i - 1)} />
                <${SignButton} label="Move down" sign="↓" disabled=${i === rounds.length - 1} onClick=${() => swap(i)} />
                <${SignButton} label="Remove this round" onClick=${() => change(reorderRounds(fields, indexes.filter((other) => other !== i)))} />
              </div>
              ${sessions.map((session, k) => html`
                <${SessionRow} key=${session.race} fields=${fields} session=${session} about=${about[session.race]}
                  update=${(/** @type {Partial<SessionFields>} */ changes) => entered.update(k, changes)} remove=${() => entered.remove(k)} />`)}
            </li>`;
        })}
      </ol>
      <div class="padded line wrap">
        <button id="add-races" class="button" onClick=${() => setPicking({})}>Add races that have been run</button>
        <button id="add-round" class="button" onClick=${() => rows.add({ name: "", sessions: [] })}>Add a round to come</button>
      </div>
      ${picking && html`
        <${Picker} title=${picking.round === undefined ? "Add races, the earliest first" : `Add to ${roundName(rounds, picking.round)}`} actions=${pickButton} close=${() => setPicking(undefined)} />`}
    <//>`;
}
