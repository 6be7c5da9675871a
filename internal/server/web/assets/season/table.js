// The table of one championship: a row for each driver or team, and a column for each round.

/** @import { ColouredEntry, Entry, Score, Standings } from "./standings.js" */

import { dotted, pointsText } from "../lib/words.js";
import { html, useLayoutEffect, useRef } from "../ui/preact.js";
import { Flag, Picture } from "./pictures.js";
import { resultsLink } from "./results-link.js";
import { roundName, signed } from "./standings.js";

/** @param {number} change */
const toneOf = (change) => (change > 0 ? "gain" : "loss");

/**
 * Such as "MON" for Monza, or "SA" for Saudi Arabia.
 * @param {string} [name]
 */
function abbreviation(name = "") {
  const words = name.replace(/^round\s*\d+/i, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  return (words.length > 1 ? words.map(([first]) => first) : [...(words[0] ?? "")]).slice(0, 3).join("");
}

/** @param {{rounds: Standings["rounds"], index: number}} props It links to the result of the round's main session. */
function RoundHeading({ rounds, index }) {
  const sessions = (rounds[index].sessions ?? []).filter(({ state }) => state === "counted" || state === "running");
  const main = sessions.filter(({ points }) => points === "race").at(-1) ?? sessions.at(-1);
  return html`
    <th scope="col" class="round" title=${roundName(rounds, index)}>
      <a href=${main && resultsLink(main)}><small>${index + 1}</small>${abbreviation(rounds[index].name)}</a>
    </th>`;
}

/** @param {{score: Score, round: string}} props */
function ScoreCell({ score: { points, place, dropped }, round }) {
  if (points === undefined) return html`<td class="round" />`;
  return html`
    <td class="round" data-place=${place} data-tone=${points ? undefined : "dim"} title=${dotted(round, !!place && `P${place}`, dropped && "dropped")}>
      ${dropped ? html`<s>${pointsText(points)}</s>` : html`<span>${pointsText(points)}</span>`}
    </td>`;
}

/** @param {{entry: Entry}} props */
const Adjusted = ({ entry: { adjusted, adjustments = [] } }) => html`
  <td class="figure" data-tone=${adjusted && toneOf(adjusted)} title=${dotted(...adjustments.map(({ reason }) => reason))}>${adjusted ? signed(adjusted) : ""}</td>`;

/** @param {{standings: Standings, entries: ColouredEntry[], picked?: string, onPick?: (name: string) => void}} props */
export function StandingsTable({ standings: { of, rounds, after, live }, entries, picked, onPick }) {
  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  // Where the rounds do not all fit, the latest are the ones in view.
  useLayoutEffect(() => void scroller.current?.scrollTo(scroller.current.scrollWidth, 0), [after]);
  const run = rounds.slice(0, after);
  const anyAdjusted = entries.some((entry) => entry.adjusted);
  const anyCarried = entries.some((entry) => entry.adjustments?.some(({ round }) => round === 0));
  const anyDropped = entries.some((entry) => entry.rounds.some((score) => score.dropped));
  const anyFlag = entries.some((entry) => entry.country);
  const row = (/** @type {ColouredEntry} */ entry) => {
    const { pos, name, team, points, points_change, pos_change } = entry;
    const behind = entries[0].points - points;
    return html`
      <tr key=${name} class=${name === picked ? "picked" : ""} style=${{ "--team": entry.colour }} onClick=${() => onPick?.(name)}>
        <th scope="row" class="entry">
          <div>
            <b class="pos">${pos}</b>
            ${live && html`<small class="moved" data-tone=${pos_change && toneOf(pos_change)}>${!!pos_change && `${pos_change > 0 ? "▲" : "▼"}${Math.abs(pos_change)}`}</small>`}
            ${anyFlag && html`<span class="nation"><${Flag} country=${entry.country} /></span>`}
            <span class="who"><b class="name clip">${name}</b>${of === "drivers" && team && html`<small class="clip">${team}</small>`}</span>
            <${Picture} class="logo" file=${entry.logo} />
            ${!!points_change && html`<small class="gained" data-tone=${toneOf(points_change)}>${signed(points_change)}</small>`}
            <b class="points">${pointsText(points)}</b>
          </div>
        </th>
        <td class="figure behind" data-tone="dim">${behind > 0 && signed(-behind)}</td>
        ${anyAdjusted && html`<${Adjusted} entry=${entry} />`}
        ${run.map((_, i) => html`<${ScoreCell} score=${entry.rounds[i] ?? {}} round=${roundName(rounds, i)} />`)}
      </tr>`;
  };
  return html`
    <div class="standings" tabindex="0" ref=${scroller}>
      <table>
        <thead>
          <tr>
            <th scope="col" class="entry"><div><span>${of === "teams" ? "Team" : "Driver"}</span><span>Points</span></div></th>
            <th scope="col" class="figure behind">Gap</th>
            ${anyAdjusted && html`<th scope="col" class="figure" title="Adjustments, and points carried in">Adj.</th>`}
            ${run.map((_, index) => html`<${RoundHeading} rounds=${rounds} index=${index} />`)}
          </tr>
        </thead>
        <tbody>${entries.map(row)}</tbody>
      </table>
    </div>
    <p class="legend">
      ${anyDropped && html`<span>Points that are <s>struck out</s> are dropped, since only the best rounds count. </span>`}
      ${anyCarried && "Adj. includes points that were carried in."}
    </p>`;
}
