// What is wrong with an overlay's options, and why it shows nothing. The overlay itself never says so, since it is on air.

/** @import { Row, Show, State } from "../../racefeed.js" */
/** @import { Feed } from "./problems.js" */
/** @typedef {Record<string, string | undefined>} Values */

import { findRacer } from "../../racefeed.js";
import { getJSON } from "../lib/daemon.js";
import { ofClass } from "../lib/field.js";
import { isRace } from "../lib/session.js";
import { userFile } from "../overlay/graphic.js";

const FILES = { css: "style sheet", logo: "logo", font: "font" };

/**
 * @param {string} what
 * @param {(string | undefined)[]} names
 */
function thereAre(what, names) {
  const known = [...new Set(names.filter(Boolean))];
  return known.length ? `The ${what} are: ${known.join(", ")}.` : `There are no ${what}.`;
}

/**
 * @param {string} what
 * @param {string | undefined} file
 */
async function missingFile(what, file) {
  if (!file) return undefined;
  const answer = await fetch(userFile(file.replace(/\?.*/, ""))).catch(() => undefined);
  if (!answer || answer.ok) return undefined;
  const { error = answer.statusText } = await answer.json().catch(() => ({}));
  return `The ${what} "${file}" cannot be loaded: ${error}.`;
}

/** @param {string | undefined} accent */
const badColour = (accent) =>
  accent && ![`#${accent}`, accent].some((value) => CSS.supports("color", value)) ? `"${accent}" is not a colour. Use one such as 1f4fe8 or teal.` : undefined;

/**
 * @param {Values} values
 * @param {Row[]} rows
 */
function notInField({ class: className, racer }, rows) {
  if (!rows.length) return undefined;
  if (!ofClass(rows, className).length) return `No racer is in the class "${className}". ${thereAre("classes", rows.map((row) => row.class))}`;
  const found = findRacer(rows, racer);
  if (racer && !found) return `No racer matches "${racer}". Give a race number, a surname or a code.`;
  if (found && !ofClass([found], className).length) return `${found.name} is not in the class "${className}".`;
  return undefined;
}

/**
 * Why a state has no racers.
 * @param {Values} values
 * @param {State} state
 * @param {Feed[]} feeds
 */
function whyEmpty({ feed, delay }, state, feeds) {
  const now = feeds.find((each) => (feed ? each.feed === feed : each.followed));
  if (delay && now?.racers) return `Waiting for the delay of ${delay}${Number(delay) ? " s" : ""} to fill: racefeedd has not had the race for that long yet.`;
  return state.live || state.race.replay ? "The game sends no racers." : "The preview starts with the race.";
}

/** @type {Record<string, (values: Values, state: State & {show?: Show}) => string>} Why a graphic that has racers to show may show nothing. */
const IDLE = {
  program: (_, { show }) => (Object.values(show?.graphics ?? {}).some(({ on }) => on)
    ? "The graphics that are on have nothing to show now."
    : "No graphic is on. Switch one on in the control room."),
  battle({ racer, within = "5" }, { race }) {
    if (!isRace(race)) return "There is no battle now: battles are shown in races only.";
    if (race.phase === "countdown" || race.phase === "finished") return "There is no battle now: battles are shown from the start to the finish.";
    return racer ? `There is no battle now: "${racer}" has nobody to race on track.` : `There is no battle now: no two racers on track are within ${within} s.`;
  },
  strategy: ({ show }) => (show === "window"
    ? "There is no pit window: it needs a running race, and a pit loss that the game sends, a stop has shown, or --pit-loss gives."
    : "There are no stints yet: the game has sent no tyres and no pit stop."),
  grid: (_, { race }) => (isRace(race) ? "The starting grid of this race is not known." : "This session is not a race, and has no starting grid."),
  results: () => "There are no results yet: nothing has been timed.",
  standings: () => "There are no standings: make a season on the Seasons page, or check the name of the season.",
  banner: () => "There is no banner now. It shows your text, or a flag, penalty or ruling as one comes.",
};

/**
 * @param {string} name
 * @param {Values} values
 * @param {Feed[]} feeds
 * @returns {Promise<{mistakes: string[], blank: string}>} `blank` is the reason to give if the preview shows nothing.
 */
export async function explain(name, values, feeds) {
  const { feed, delay, hz, run, race } = values;
  const [answer, past, ...files] = await Promise.all([
    getJSON("v1/state", { feed, delay, hz, view: "tower", show: name === "program" ? "true" : "" }),
    name === "results" && (race || run) ? getJSON("v1/results", race ? { race } : { feed, run }) : undefined,
    ...Object.entries(FILES).map(([option, what]) => missingFile(what, values[option])),
  ]);
  const failure = answer.error ?? past?.error;
  const unknownFeed = feed && !past && !feeds.some((each) => each.feed === feed) && `There is no feed "${feed}". ${thereAre("feeds", feeds.map((each) => each.feed))}`;
  /** @type {Row[]} */
  const rows = past?.data?.results ?? answer.data?.standings ?? [];
  const fatal = failure || unknownFeed || notInField(values, rows);
  return {
    // The top of the page says it if the daemon is away.
    mistakes: [answer.status && fatal, ...files, badColour(values.accent)].flatMap((text) => text || []),
    blank: fatal || (rows.length ? (IDLE[name]?.(values, answer.data) ?? "It has nothing to show now.") : whyEmpty(values, answer.data, feeds)),
  };
}
