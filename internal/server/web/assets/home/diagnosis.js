// From what the daemon reports to a headline, and things to check.

/** @import { State } from "../../racefeed.js" */
/** @import { Connection, Feed, Ingest, Sender } from "./problems.js" */

import { isRace } from "../lib/session.js";
import { count, dotted } from "../lib/words.js";
import { advice, ago, isUnfixed } from "./problems.js";

/**
 * @typedef {object} Diagnosis
 * @property {"good" | "wait" | "bad"} level
 * @property {string} headline
 * @property {string} [detail]
 * @property {string[]} [checks]
 * @property {string} [toGames] The label of a link to the Games page, if that may help.
 */

/** A sender is still sending if something was received from it within this time. A feed is live for as long. */
const SENDING_MS = 2000;
/** How long a refusal stays the headline after its sender has stopped. Whoever sent it by hand needs time to look. */
const REFUSAL_MS = 60_000;

/**
 * The demo is known by its race id, which reaches edges and recordings too.
 * @param {Feed} feed
 */
export const isDemo = ({ race }) => !!race.id?.startsWith("racefeedd-demo-");

/** @param {Feed} feed */
const summary = ({ racers, race }) => dotted(race.track, count(racers, "racer"), race.phase);

/**
 * The live feed that the headline is about.
 * @param {Feed[]} feeds
 */
export const mainFeed = (feeds) => feeds.find((feed) => feed.live && feed.followed) ?? feeds.find((feed) => feed.live);

/** @param {Ingest} ingest */
function gameChecks({ listening }) {
  const loopbackOnly = listening.every((address) => /(^|\/)(127\.|\[::1\]|localhost)/.test(address));
  return [
    "Some games send nothing until racefeedd connects to them. Press Add a game to see whether yours is one.",
    "In any other game, turn UDP telemetry on, with the address and port above.",
    `In an F1 game, turn UDP Broadcast Mode off: it ignores the address that you set${loopbackOnly ? ", and racefeedd cannot receive a broadcast without --lan" : ""}.`,
    "Go on track: many games send nothing from their menus.",
    loopbackOnly
      ? "If the game is on a console or another PC, start racefeedd with --lan. On Windows, race-night.bat does that."
      : "If the game is on another machine, let that UDP port through this machine's firewall.",
  ];
}

/**
 * What keeps a live feed's frames from giving true timing.
 * @param {State} state
 * @param {Ingest | undefined} ingest
 * @returns {Diagnosis | undefined}
 */
function diagnoseFrames({ feed, race, standings }, ingest) {
  // Advice on what to send is of use only to a sender of JSON frames.
  const sendsJSON = ingest?.senders.some((sender) => sender.feed === feed && sender.format === "json");
  const misspelt = (/** @type {string[]} */ ...fields) =>
    (sendsJSON && ingest?.ignored?.filter((ignored) => isUnfixed(ignored) && fields.includes(ignored.meant ?? "")).map(advice).join(" ")) || undefined;
  const wrongUnit = ingest?.problems.find((problem) => problem.cause === "wrong_unit" && isUnfixed(problem)
    && ingest.senders.some((sender) => sender.addr === problem.sender && sender.feed === feed));
  if (wrongUnit) return { level: "bad", headline: "The game's figures cannot be right", detail: `${wrongUnit.sender}: ${wrongUnit.message}.` };
  if (!standings.length) {
    const mistake = misspelt("racers", "racers.id") ?? ingest?.problems.find((problem) => sendsJSON && isUnfixed(problem) && /racer/.test(problem.message))?.message;
    const help = sendsJSON ? `Its frames need a list such as "racers":[{"id":"a","dist":0.5}].` : "Timing appears once cars are on track.";
    return { level: mistake ? "bad" : "wait", headline: "The game sends no racers", detail: mistake ?? help };
  }

  const racing = standings.filter((row) => row.status === "running");
  const unplaced = standings.every((row) => row.dist === undefined && !row.best_lap_ms);
  const stale = racing.length > 0 && racing.every((row) => row.stale);
  // Outside a race, the whole field may well be in the garage.
  const onTrack = race.phase === "running" && (isRace(race) || (sendsJSON && racing.some((row) => row.run_state !== "garage")));
  const mistake = misspelt("racers", "racers.id", "racers.dist", "racers.fraction", "racers.gate");
  if (!(unplaced || stale) || !(mistake || onTrack)) return undefined;
  const help = sendsJSON ? `Each racer needs "dist", its distance in laps, or its "fraction" of this lap, or "gate" as it crosses each timing point.` : "The session goes on, but no car is reported.";
  return { level: mistake ? "bad" : "wait", headline: "The game does not say where its racers are", detail: mistake ?? help };
}

/**
 * The diagnosis of one game that racefeedd connects to.
 * @param {Connection} connection
 * @returns {Diagnosis}
 */
export function diagnoseConnection({ title, addr, ago_ms, problem }) {
  if (problem) return { level: "bad", headline: `Not connected to ${title}`, detail: problem };
  // A game that is read from memory has no port.
  if (!/:\d+$/.test(addr)) {
    return ago_ms === undefined
      ? { level: "wait", headline: `Looking for ${title}`, detail: "Timing appears once it is in a session." }
      : { level: "wait", headline: `Connected to ${title}`, detail: `Its figures last changed ${ago(ago_ms)}. It may be paused or loading.` };
  }
  if (ago_ms === undefined) return { level: "wait", headline: `Calling ${title}`, detail: `Waiting for ${addr} to answer.` };
  return { level: "wait", headline: `Connected to ${title}`, detail: `${addr} last sent something ${ago(ago_ms)}. Timing appears once cars are on track.` };
}

/**
 * The diagnosis of all of them, while no feed is live.
 * @param {Connection[]} connections
 * @returns {Diagnosis}
 */
const diagnoseConnections = (connections) => ({ ...diagnoseConnection(connections.find((c) => c.problem) ?? connections[0]), toGames: "Change the games" });

/**
 * @param {Sender} sender
 * @returns {Diagnosis}
 */
const diagnoseRefusal = ({ addr, ago_ms, problem }) => ({ level: "bad", headline: "Data is being refused", detail: `From ${addr}, ${ago(ago_ms)}: ${problem}` });

/**
 * The diagnosis of a sender whose data is accepted, while no feed is live.
 * @param {Sender} sender
 * @param {Ingest} ingest
 * @param {Feed[]} feeds
 * @returns {Diagnosis}
 */
function diagnoseSender({ addr, feed, format, ago_ms }, ingest, feeds) {
  const rebuilding = ingest.warnings.find((text) => text.startsWith(`feed "${feed}" is being rebuilt`));
  if (rebuilding) return { level: "wait", headline: "Catching up after a restart", detail: rebuilding };
  const kept = feeds.some((each) => each.feed === feed && each.racers) ? " The figures are kept." : "";
  if (ago_ms >= SENDING_MS) {
    return {
      level: "wait", headline: "The game has gone quiet", detail: `${addr} last sent something ${ago(ago_ms)}.${kept}`,
      checks: ["Many games send nothing while paused or in a menu. Go back on track.", `If it is on track, check that it still sends to ${ingest.listening.join(" or ")}.`],
    };
  }
  if (format === "json") return { level: "wait", headline: "Waiting for the game's race", detail: `${addr} is sending, and no frame has been timed yet.` };
  return { level: "wait", headline: "The game is in a menu or lobby", detail: `${addr} is sending, and all is well. Timing appears once cars are on track.${kept}` };
}

/**
 * The diagnosis of a daemon that receives from games, while none of them is live.
 * @param {Ingest} ingest
 * @param {Feed[]} feeds
 * @returns {Diagnosis}
 */
function diagnoseWait(ingest, feeds) {
  const senders = ingest.senders.filter(({ addr }) => addr !== ingest.demo?.addr).sort((a, b) => a.ago_ms - b.ago_ms);
  const sender = senders.find(({ refusing, ago_ms }) => refusing && ago_ms < SENDING_MS) ?? senders.at(0);
  const connections = ingest.connections ?? [];
  const [listening, demo] = [`Listening on ${ingest.listening.join(" or ")}.`, feeds.find((feed) => feed.live)];
  const checks = ingest.demo?.running ? ["Until that is fixed, the overlays show a simulated race."] : [];
  if (connections.some((c) => c.problem)) return { ...diagnoseConnections(connections), checks };
  if (sender?.refusing && sender.ago_ms < REFUSAL_MS) return { ...diagnoseRefusal(sender), checks };
  if (ingest.demo?.running) {
    const detail = `${demo ? `${summary(demo)}. ` : ""}No game is sending. This demo stops as soon as one sends to ${ingest.listening.join(" or ")}.`;
    return { level: "wait", headline: "Showing a simulated race", detail, toGames: "Add a game" };
  }
  if (connections.length) return diagnoseConnections(connections);
  if (sender?.refusing) {
    return { level: "wait", headline: "Nothing is being sent", detail: `The last data from ${sender.addr} was refused, ${ago(sender.ago_ms)}: ${sender.problem}`, checks: [listening] };
  }
  if (sender) return diagnoseSender(sender, ingest, feeds);
  return {
    level: "wait", headline: "No game heard yet", detail: listening, toGames: "Add a game",
    checks: [...gameChecks(ingest), "To try the overlays without a game, run racefeedd demo."],
  };
}

/**
 * Why the daemon gives no feeds.
 * @type {(answer: {status: number, error?: string}, hasToken: boolean) => Diagnosis}
 */
export function diagnoseFailure({ status, error }, hasToken) {
  if (status !== 401) return { level: "bad", headline: "racefeedd is not answering", detail: status ? error : "Start it again. This page and the overlays reconnect by themselves." };
  return hasToken
    ? { level: "bad", headline: "That token is wrong", detail: "Enter the value that racefeedd was given as --token. Capitals and spaces count." }
    : { level: "bad", headline: "A token is needed", detail: "racefeedd was started with --token. Enter the same value here." };
}

/**
 * @param {Feed[]} feeds
 * @param {State | undefined} state The main feed's.
 * @param {Ingest | undefined} ingest An edge has none.
 * @param {import("../lib/replay.js").Replay | undefined} replay
 * @returns {Diagnosis}
 */
export function diagnose(feeds, state, ingest, replay) {
  const live = mainFeed(feeds);
  const feed = feeds.find((each) => each.followed) ?? feeds.at(0);
  if (replay || feed?.race.replay) {
    const headline = replay ? `Replaying ${replay.file}` : "Showing the origin's replay";
    return { level: "good", headline, detail: feed && summary(feed) + (isDemo(feed) ? " · simulated" : "") };
  }
  if (live && !isDemo(live)) {
    const fault = state?.live ? diagnoseFrames(state, ingest) : undefined;
    return fault ?? { level: "good", headline: ingest ? "Hearing the game" : "Hearing the origin", detail: summary(live) };
  }
  if (ingest) return diagnoseWait(ingest, feeds);
  if (live) return { level: "wait", headline: "Showing a simulated race", detail: `${summary(live)}. The origin is running its demo, and no game is sending to it.` };
  return {
    level: "wait", headline: "No live race from the origin", detail: "This is an edge: it gets races over NATS, and never from a game itself.",
    checks: ["Start the origin with the same --nats and --nats-subject as this edge.", "Open the origin's home page to see whether the game is sending to it."],
  };
}
