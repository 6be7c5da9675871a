// The operator's page for making and changing seasons.

import { address } from "../lib/daemon.js";
import { usePoll } from "../ui/hooks.js";
import { renderPage } from "../ui/operator.js";
import { html, useMemo } from "../ui/preact.js";
import { Create } from "./create.js";
import { Editor } from "./editor.js";
import { listSeasons } from "./store.js";

const REFRESH_MS = 5000;
const BY_TITLE = new Intl.Collator([], { numeric: true });

function Seasons() {
  const [seasons, refresh] = usePoll(listSeasons, REFRESH_MS);
  // It is chosen once, so that the page stays with its season when another becomes the one last changed.
  const open = useMemo(() => {
    const query = new URLSearchParams(location.search);
    return query.has("new") ? undefined : (query.get("season") ?? seasons?.[0]?.name);
  }, [!seasons]);
  if (!seasons) return undefined;
  const tabs = seasons.map(({ name, title }) => ({ name, title: title || name })).sort((a, b) => BY_TITLE.compare(a.title, b.title));
  return html`
    <nav id="seasons" class="line wrap" aria-label="Seasons" hidden=${!seasons.length && !open}>
      ${tabs.map(({ name, title }) => html`
        <a class="button ${name === open ? "primary" : ""}" aria-current=${name === open} href=${address("seasons", { season: name })}><span class="clip">${title}</span></a>`)}
      <a class="button ${open ? "" : "primary"}" href=${address("seasons", { new: 1 })}>+ New season</a>
    </nav>
    ${open ? html`<${Editor} name=${open} onStored=${() => refresh()} />` : html`<${Create} seasons=${seasons} />`}`;
}

renderPage("Seasons", Seasons);
