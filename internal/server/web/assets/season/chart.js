// The chart of the title race: the leaders' points after each round.

/** @import { ColouredEntry, Standings } from "./standings.js" */

import { axisMarks, lapMarks } from "../lib/axis.js";
import { pointsText } from "../lib/words.js";
import { labelTexts, placeLabels } from "../timing/labels.js";
import { lineColour } from "../timing/line-colour.js";
import { useWidth } from "../ui/hooks.js";
import { Panel } from "../ui/layout.js";
import { html, useState } from "../ui/preact.js";

const LINES = 8;
const HEIGHT = 340;
const PAD = { left: 48, right: 84, top: 14, bottom: 30 };
const POINT_STEPS = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000];

/**
 * An entry's points before the first round, and after each.
 * @param {ColouredEntry} entry
 */
function totals({ adjustments = [], rounds }) {
  const carried = adjustments.reduce((sum, { round, points }) => (round === 0 ? sum + points : sum), 0);
  return [carried, ...rounds.map(({ total = 0 }) => total)];
}

/** @param {{standings: Standings, entries: ColouredEntry[], picked?: string, onPick: (name: string) => void}} props */
export function TitleRace({ standings: { of, after }, entries, picked, onPick }) {
  const [frame, width] = useWidth();
  const [asGap, setAsGap] = useState(false);
  const everyone = entries.map(totals);
  const leading = everyone[0].map((_, round) => Math.max(...everyone.map((points) => points[round])));
  const lines = entries
    .map((entry, i) => ({ entry, values: everyone[i].map((points, round) => (asGap ? points - leading[round] : points)) }))
    .filter(({ entry }, i) => i < LINES || entry.name === picked);

  const values = lines.flatMap((line) => line.values);
  const least = Math.min(0, ...values);
  const most = Math.max(least + 1, ...values);
  const x = (/** @type {number} */ round) => PAD.left + ((width - PAD.left - PAD.right) * round) / after;
  const y = (/** @type {number} */ points) => PAD.top + ((HEIGHT - PAD.top - PAD.bottom) * (most - points)) / (most - least);

  // A team is known by the start of its name, where a driver is known by the surname.
  const texts = labelTexts(lines.map(({ entry: { name, code, surname } }) => ({ id: name, name, code, surname: of === "teams" ? name : surname })));
  const anyPicked = lines.some(({ entry }) => entry.name === picked);
  const styled = lines.map(({ entry: { name, colour }, values: own }, i) => ({
    name,
    own,
    y: y(own[after]),
    dashed: lines.slice(0, i).some(({ entry }) => entry.colour === colour),
    attributes: { class: anyPicked && name !== picked ? "faded" : "", style: { "--line": lineColour(colour) }, onClick: () => onPick(name) },
  })).sort((a, b) => Number(b.name === picked) - Number(a.name === picked));

  const views = html`
    <div class="choices">
      <button class="button" aria-pressed=${!asGap} onClick=${() => setAsGap(false)}>Points</button>
      <button class="button" aria-pressed=${asGap} onClick=${() => setAsGap(true)}>Gap</button>
    </div>`;
  return html`
    <${Panel} title="Title race" aside=${views}>
      <div class="chart" ref=${frame}>
        <svg width=${width} height=${HEIGHT} role="img" aria-label="The leaders’ points after each round">
          ${axisMarks(least, most, POINT_STEPS, 7).map((points) => html`
            <path class="grid" d="M${x(0)} ${y(points)}H${x(after)}" />
            <text class="axis" text-anchor="end" x=${PAD.left - 8} y=${y(points) + 4}>${pointsText(points)}</text>`)}
          ${lapMarks(1, after, Math.max(2, width / 50)).map((round) => html`<text class="axis" text-anchor="middle" x=${x(round)} y=${HEIGHT - 10}>R${round}</text>`)}
          ${[...styled].reverse().map(({ name, own, dashed, attributes }) => html`
            <g key=${name} ...${attributes}>
              <title>${name}</title>
              <path class="trace ${dashed ? "dashed" : ""}" d="M${own.map((points, round) => `${x(round)} ${y(points)}`).join("L")}" />
              <circle cx=${x(after)} cy=${y(own[after])} r="3.5" />
            </g>`)}
          ${placeLabels(styled, 0, HEIGHT - PAD.bottom).map((line) => html`
            <g ...${line.attributes}><text class="label" x=${x(after) + 9} y=${line.y + 4}>${texts.get(line.name)} ${pointsText(line.own[after])}</text></g>`)}
        </svg>
      </div>
    <//>`;
}
