// The frame of the operator's pages, which need the control key.

/** @import { Children } from "./preact.js" */

import { address } from "../lib/daemon.js";
import { takeKeyFromAddress } from "../lib/key.js";
import { Lock, useAccess } from "./access.js";
import { NotKept, PageHeader } from "./layout.js";
import { html, render } from "./preact.js";
import { Toast } from "./toast.js";

const PAGES = Object.entries({ control: "Control room", games: "Games", drivers: "Drivers", pictures: "Pictures", races: "Races", seasons: "Seasons" });

/** Links to each of the operator's pages. */
export const Pages = () => html`
  <nav class="pages">
    ${PAGES.map(([route, title]) => html`<a href=${address(route)} aria-current=${location.pathname.endsWith(`/${route}`) ? "page" : undefined}>${title}</a>`)}
  </nav>`;

/**
 * Draws a page, once the key has been accepted.
 * @param {string} title
 * @param {(props: {daemon: NonNullable<import("./access.js").Access["daemon"]>}) => Children} Content
 */
export function renderPage(title, Content) {
  function Page() {
    const [access = {}, recheck] = useAccess();
    // Once opened, the page is only ever hidden, so that what was typed outlasts a restart that changes the key.
    return html`
      <${PageHeader} title=${title}>${access.unreachable && html`<span class="pill" role="status" data-tone="loss">racefeedd is not answering</span>`}<//>
      ${access.open && html`<${Pages} />`}
      <${Lock} title="This page needs the control key" access=${access} recheck=${recheck} />
      <${Toast} />
      <${NotKept} not_kept=${access.daemon?.not_kept} />
      ${access.daemon && html`<main class="page" hidden=${!access.open}><${Content} daemon=${access.daemon} /></main>`}`;
  }
  takeKeyFromAddress();
  render(html`<${Page} />`, document.body);
}
