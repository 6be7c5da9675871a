// The control room.

/** @import { Show, State } from "../../racefeed.js" */

import { connectPage } from "../lib/daemon.js";
import { takeKeyFromAddress } from "../lib/key.js";
import { Lock, useAccess } from "../ui/access.js";
import { useCatalogue } from "../ui/catalogue.js";
import { NotKept, TextList } from "../ui/layout.js";
import { Pages } from "../ui/operator.js";
import { html, render, useLayoutEffect, useMemo, useState } from "../ui/preact.js";
import { Toast } from "../ui/toast.js";
import { Header } from "./header.js";
import { LiveDesk } from "./live-desk.js";
import { OnAir } from "./on-air.js";
import { useChosenRace } from "./results.js";
import { Roster } from "./roster.js";
import { RunningOrder } from "./running-order.js";
import { Season } from "./season.js";
import { Settings } from "./settings.js";

/**
 * The latest state, with no delay, and whether the connection has since been lost.
 * @param {boolean} wanted
 */
function useLiveState(wanted) {
  const [state, setState] = useState(/** @type {(State & {show?: Show}) | undefined} */ (undefined));
  const [lost, setLost] = useState(false);
  useLayoutEffect(() => {
    if (!wanted) return undefined;
    const connection = connectPage({ feed: undefined, delay: undefined, hz: undefined, view: "tower", show: true });
    connection.on("state", setState);
    connection.on("connection", (connected) => setLost(!connected));
    return connection.close;
  }, [wanted]);
  return { state, lost };
}

/** @param {{state?: State & {show?: Show}, access: import("../ui/access.js").Access}} props */
function Room({ state, access: { open, daemon } }) {
  const [catalogue, show, missing] = [useCatalogue(), state?.show, daemon?.missing];
  const chosen = useChosenRace(show);
  // These two have most of the page's elements, and few ticks change the show.
  const showColumn = useMemo(() => html`
    <${OnAir} show=${show} chosen=${chosen} graphics=${catalogue?.graphics} missing=${missing} />
    ${catalogue && html`<${Settings} show=${show} chosen=${chosen} catalogue=${catalogue} />`}`, [JSON.stringify([show, missing]), chosen.race, catalogue]);
  return html`
    <main id="room" class="room" hidden=${!open}>
      <div class="column">${showColumn}</div>
      <div class="column">${state && html`<${Season} state=${state} /><${RunningOrder} state=${state} />`}${daemon?.roster && html`<${Roster} ...${daemon.roster} />`}</div>
      <${LiveDesk} state=${state} replay=${daemon?.replay} />
    </main>`;
}

function ControlRoom() {
  const [access = {}, recheck] = useAccess();
  const { state, lost } = useLiveState(!!access.daemon);
  // Once opened, the room is only ever hidden, so that a half-written ruling outlasts a restart that changes the key.
  return html`
    <div class=${lost ? "offline" : ""}>
      <${Header} state=${state} open=${access.open} replaying=${access.daemon?.replay} unreachable=${lost || (access.unreachable && !state)} />
      ${access.open && html`<${Pages} />`}
      <${Lock} title="The control room needs its key" access=${access} recheck=${recheck} />
      <${Toast} />
      <${NotKept} ...${access.daemon} />
      <${TextList} id="warnings" class="warnings" items=${access.daemon?.warnings ?? []} />
      ${access.daemon && html`<${Room} state=${state} access=${access} />`}
    </div>`;
}

takeKeyFromAddress();
render(html`<${ControlRoom} />`, document.body);
