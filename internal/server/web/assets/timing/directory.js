// Which feeds there are to choose from.

/** @import { Race, State } from "../../racefeed.js" */

import { getDelayed, getJSON } from "../lib/daemon.js";
import { poller } from "../lib/poller.js";
import { DELAY_MS } from "./delay.js";
import { chosen } from "./url.js";

/** @typedef {Race & {feed: string}} ListedRace */

const PAUSE_MS = 2000;
const REPLAY_PAUSE_MS = 1000;

export class Directory {
  /** @type {boolean | undefined} An edge has none. Unknown until the daemon has answered. */
  hasArchive;
  /** @type {Map<string, Pick<State, "race" | "live">> | undefined} Each present feed. */
  feeds;
  /** @type {{feed: string, running: boolean} | undefined} The simulated race of `racefeedd demo`, if this page has seen it run. */
  demo;
  /** @type {ListedRace[]} The latest, newest first, while the address names a race and not its feed. */
  races = [];
  /** @type {import("../lib/replay.js").Replay | undefined} If this daemon is playing one. */
  replay;
  #isReplay = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    poller(() => this.#read().then(onChange), PAUSE_MS).refresh();
    // This is read by itself, since the list of races has to wait for a seek to end.
    poller(() => this.#readReplay(onChange), REPLAY_PAUSE_MS).refresh();
  }

  async #read() {
    const role = (await getJSON("healthz")).data?.role;
    if (!role) return;
    this.hasArchive = role !== "edge";
    this.#isReplay = role === "replay";
    const lacksFeed = !chosen("feed") && (chosen("run") || chosen("race"));
    const races = this.hasArchive && lacksFeed ? (await getDelayed("v1/races", { feed: "*" })).data?.races : [];
    /** @type {Pick<State, "feed" | "race" | "live">[] | undefined} */
    const feeds = (await getJSON("v1/feeds")).data?.feeds;
    if (!races || !feeds) return;
    if (role === "origin" && (this.demo?.running || !this.feeds?.size)) await this.#readDemo(feeds[0]?.feed);
    [this.feeds, this.races] = [new Map(feeds.map((each) => [each.feed, each])), races.reverse()];
  }

  /** @param {() => void} onChange */
  async #readReplay(onChange) {
    if (!this.#isReplay && !this.replay) return;
    this.replay = this.#isReplay ? (await getJSON("v1/replay")).data : undefined;
    onChange();
  }

  /** @param {string | undefined} feed The demo's, if it is running: it stops as soon as there is another. */
  async #readDemo(feed) {
    const ingest = (await getJSON("v1/ingest")).data;
    const { demo } = this;
    if (ingest?.demo?.running && feed) this.demo = { feed, running: true };
    else if (ingest && demo) setTimeout(() => (demo.running = false), DELAY_MS);
  }

  /** @param {string} feed Whether it has a race now, even if the delay has yet to reach it. With no feed, whether any has. */
  isRacing(feed) {
    return [...(this.feeds ?? [])].some(([name, { race }]) => race.run && (!feed || name === feed));
  }
}
