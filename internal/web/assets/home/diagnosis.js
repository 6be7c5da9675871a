// From what the daemon reports to a verdict, things to check, and a list of problems.

/** @import { Race } from "../../racefeed.js" */

/**
 * @typedef {{addr: string, feed?: string, format?: string, datagrams: number, refused: number, rate_hz: number, ago_ms: number, problem?: string}} Sender
 * @typedef {{game: string, title: string, addr: string, feed?: string, ago_ms?: number, problem?: string}} Connection
 * @typedef {{feed: string, live: boolean, followed?: boolean, racers: number, race: Race}} Feed
 *
 * @typedef {object} Ingest
 * @property {string[]} listening
 * @property {Sender[]} senders
 * @property {Connection[]} [connections]
 * @property {{cause: string, count: number, sender: string, message: string, ago_ms: number}[]} problems
 * @property {string[]} unknown_fields
 * @property {string[]} warnings
 * @property {{feed: string, error?: string}[]} [recordings]
 * @property {{origin: string, count: number, message: string}[]} refused_origins
 *
 * @typedef {{level: "good" | "wait" | "bad", verdict: string, detail?: string, checks?: string[]}} Diagnosis
 */

/** A sender heard within this time is still sending. */
const RECENT_MS = 5000;
/** Networks repeat and reorder datagrams, and nothing is lost by it. */
const HARMLESS = ["duplicate", "late"];

/** @param {number} ms */
export function ago(ms) {
  const [size, unit] = ms < 120_000 ? [1000, "s"] : ms < 7_200_000 ? [60_000, "min"] : [3_600_000, "h"];
  return ms < 2000 ? "just now" : `${Math.floor(ms / size)} ${unit} ago`;
}

/** @param {Feed} feed */
const summary = ({ racers, race }) => [race.track, `${racers} ${racers === 1 ? "racer" : "racers"}`, race.phase].filter(Boolean).join(" · ");

/**
 * The verdict on games that must be asked, while no feed is live.
 * @param {Connection[]} connections
 * @returns {Diagnosis}
 */
function diagnoseCalls(connections) {
  const { title, addr, ago_ms, problem } = connections.find((c) => c.problem) ?? connections[0];
  if (problem) return { level: "bad", verdict: `Not connected to ${title}`, detail: problem };
  if (ago_ms === undefined) return { level: "wait", verdict: `Calling ${title}`, detail: `Waiting for ${addr} to answer.` };
  return { level: "wait", verdict: `Connected to ${title}`, detail: `${addr} was last heard ${ago(ago_ms)}. Timing appears once cars are on track.` };
}

/**
 * @param {string} role
 * @param {Feed[]} feeds
 * @param {Ingest | undefined} ingest An edge has none.
 * @param {import("./replay.js").Replay | undefined} replay
 * @returns {Diagnosis}
 */
export function diagnose(role, feeds, ingest, replay) {
  const live = feeds.find((feed) => feed.live && feed.followed) ?? feeds.find((feed) => feed.live);
  if (replay) {
    const feed = live ?? feeds.at(0);
    return { level: "good", verdict: `Replaying ${replay.file}`, detail: feed && summary(feed) };
  }
  if (live) return { level: "good", verdict: role === "edge" ? "Hearing the origin" : "Hearing the game", detail: summary(live) };
  if (!ingest) {
    return {
      level: "wait", verdict: "No live race from the origin", detail: "This is an edge: it gets races over NATS, and never hears a game itself.",
      checks: ["Start the origin with the same --nats and --nats-subject as this edge.", "Open the origin's home page to see whether it hears the game."],
    };
  }

  const newest = [...ingest.senders].sort((a, b) => a.ago_ms - b.ago_ms).at(0);
  const listening = ingest.listening.join(" or ");
  const connections = ingest.connections ?? [];
  const refusing = newest?.refused && (newest.ago_ms < RECENT_MS || newest.refused === newest.datagrams);
  if (connections.some((c) => c.problem) || (connections.length && !refusing)) return diagnoseCalls(connections);
  if (refusing) {
    return { level: "bad", verdict: "Data is being refused", detail: `From ${newest.addr}, ${ago(newest.ago_ms)}: ${newest.problem}` };
  }
  if (newest) {
    return {
      level: "wait", verdict: "The game has gone quiet", detail: `${newest.addr} was last heard ${ago(newest.ago_ms)}. The figures are kept.`,
      checks: ["Many games send nothing while paused or in a menu. Go back on track.", `If it is on track, check that it still sends to ${listening}.`],
    };
  }
  const loopbackOnly = ingest.listening.every((address) => /(^|\/)(127\.|\[::1\]|localhost)/.test(address));
  return {
    level: "wait", verdict: "No game heard yet", detail: `Listening on ${listening}.`,
    checks: [
      "In the game, turn UDP telemetry on, with the address and port above.",
      "Go on track: many games send nothing from their menus.",
      loopbackOnly
        ? "If the game is on a console or another PC, start racefeedd with --lan."
        : "If the game is on another machine, let that UDP port through this machine's firewall.",
      "To try the overlays without a game, run racefeedd demo.",
    ],
  };
}

/**
 * @param {Ingest} ingest
 * @returns {{id: string, title: string, text: string, when?: string}[]}
 */
export function problems(ingest) {
  const times = (/** @type {number} */ count) => (count === 1 ? "once" : `${count} times`);
  const unknown = ingest.unknown_fields.length ? [ingest.unknown_fields.join(", ")] : [];
  return [
    ...ingest.warnings.map((text, i) => ({ id: `warning ${i}`, title: "Warning", text })),
    ...(ingest.recordings ?? []).flatMap(({ feed, error }) => (error ? [{ id: `recording ${feed}`, title: `Recording of ${feed}`, text: error }] : [])),
    ...ingest.problems.filter(({ cause }) => !HARMLESS.includes(cause)).map(({ cause, count, sender, message, ago_ms }) => ({
      id: `cause ${cause}`, title: `Sender ${sender}`, text: message, when: `${times(count)}, ${ago(ago_ms)}`,
    })),
    ...ingest.refused_origins.map(({ origin, count, message }) => ({ id: `origin ${origin}`, title: "Refused origin", text: message, when: times(count) })),
    ...unknown.map((names) => ({ id: "unknown", title: "Unknown fields", text: `${names}: ignored; check the spelling` })),
  ];
}
