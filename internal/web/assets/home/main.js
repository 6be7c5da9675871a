// The home page.

import { address, ask, repeat } from "../lib/daemon.js";
import { byId, setText } from "../lib/dom.js";
import { OVERLAYS } from "../overlay/options.js";
import { overlayCard } from "./card.js";
import { diagnose } from "./diagnosis.js";
import { refreshReplay } from "./replay.js";
import { drawAccount, drawVerdict } from "./status.js";

const REFRESH_MS = 1000;
const UNAUTHORIZED = 401;

async function offerOverlays() {
  const launcher = await fetch(new URL("launcher.txt", import.meta.url)).then((answer) => answer.text(), () => "");
  if (!launcher) return;
  byId("overlays").append(...Object.keys(OVERLAYS).map((name) => overlayCard(name, launcher)));
  byId("overlays-section").hidden = false;
}

async function refresh() {
  const [health, list] = await Promise.all([ask(address("healthz")), ask(address("v1/feeds"))]);
  const { role = "", version = "" } = health.data ?? {};
  byId("token-form").hidden = list.status !== UNAUTHORIZED;
  setText(byId("version"), version);
  if (!list.data || !role) {
    drawVerdict(list.status === UNAUTHORIZED
      ? { level: "bad", verdict: "A token is needed", detail: "racefeedd was started with --token. Enter the same value here." }
      : { level: "bad", verdict: "racefeedd is not answering", detail: list.status ? list.error : "Start it again. This page and the overlays reconnect by themselves." });
    drawAccount([]);
    await refreshReplay("");
    return;
  }

  const [ingest, replay] = await Promise.all([role === "edge" ? undefined : ask(address("v1/ingest")), refreshReplay(role)]);
  if (ingest?.error || (role === "replay" && !replay)) return;
  /** @type {import("./diagnosis.js").Feed[]} */
  const feeds = list.data.feeds;
  const diagnosis = diagnose(role, feeds, ingest?.data, replay);
  drawVerdict(diagnosis);
  drawAccount(feeds, ingest?.data, diagnosis.detail);
  document.body.classList.toggle("no-race", !feeds.some((feed) => feed.racers));
  if (byId("overlays-section").hidden) await offerOverlays();
}

byId("timing").setAttribute("href", address("timing"));
repeat(REFRESH_MS, refresh);
