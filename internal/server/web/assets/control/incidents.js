// The incidents of the race that is before the stewards.

/** @import { RaceEvent, State } from "../../racefeed.js" */

import { address } from "../lib/daemon.js";
import { call } from "../lib/key.js";
import { IncidentWords, RUN_UP_MS, TYPES } from "../review/incident.js";
import { usePoll } from "../ui/hooks.js";
import { html, useMemo, useRef, useState } from "../ui/preact.js";
import { toast } from "../ui/toast.js";

/** How many are listed at first, and how many more at each request. */
const PAGE = 100;
const REFRESH_MS = 1000;

/** @param {RaceEvent} event It is known by what happened, so that one which a replay goes through twice is listed once. */
const keyOf = (event) => JSON.stringify([event.t_ms, event.type, event.id, event.with]);

/**
 * A race's incidents, newest first. The list can be long, so it is loaded again only when a state shows that it has changed,
 * or on a page without states when the race's clock has moved.
 * @type {(race: string, state?: State, clockMs?: number, replay?: boolean) => RaceEvent[] | undefined}
 */
function useIncidents(race, state, clockMs, replay) {
  const lastChange = useRef(0);
  for (const { n, type } of state?.events ?? []) if (type === "rewind" || TYPES.includes(type)) lastChange.current = n;
  const version = `${state?.epoch}/${lastChange.current}/${clockMs}`;
  /** @type {import("../lib/poller.js").Load<{version: string, events: RaceEvent[]}>} */
  async function load(before) {
    if (!race || before?.version === version) return undefined;
    const { data } = await call("GET", "v1/events", { race, type: TYPES.join() });
    if (!data) return undefined;
    // A replay that goes back keeps the incidents that it has been through.
    const byKey = new Map([...(replay && before ? before.events : []), ...data.events].map((event) => [keyOf(event), event]));
    return { version, events: [...byKey.values()].sort((a, b) => b.t_ms - a.t_ms) };
  }
  return usePoll(load, REFRESH_MS, [race])[0]?.events;
}

/** @param {{race: string, state?: State, clockMs?: number, names: Map<string, string>, replay?: boolean, onRule: (id: string) => void}} props */
export function Incidents({ race, state, clockMs, names, replay, onRule }) {
  const events = useIncidents(race, state, clockMs, replay);
  const [listed, setListed] = useState(PAGE);
  // The list's elements outlast many renders, and must call the newest function.
  const rule = useRef(onRule);
  rule.current = onRule;
  /** @param {RaceEvent} event */
  async function watch({ t_ms }) {
    const { error } = await call("POST", "v1/replay", {}, { race, t_ms: t_ms - RUN_UP_MS, paused: false });
    toast(error);
  }
  const items = useMemo(() => events?.slice(0, listed).map((event) => {
    const words = html`<${IncidentWords} event=${event} names=${names} />`;
    // It opens beside the control room, which may be on air.
    const review = html`
      <a class="button small review" target="review" href=${address("review", { race, from: event.t_ms - RUN_UP_MS, incident: event.n })}>Review</a>`;
    return html`
      <li key=${keyOf(event)}>
        ${replay
          ? html`<button class="line watch" onClick=${() => watch(event)}>${words}<span class="note">Watch</span></button>`
          : html`<span class="line">${words}</span>${review}`}
        <button class="button small" onClick=${() => rule.current(event.id ?? "")}>Rule</button>
      </li>`;
  }), [events, listed, replay, [...names].sort().join()]);
  const more = html`<li><button class="button small" onClick=${() => setListed(listed + PAGE)}>Earlier incidents</button></li>`;
  return html`<ul id="incidents" class="list" data-empty="None reported in this race.">${items}${events && events.length > listed && more}</ul>`;
}
