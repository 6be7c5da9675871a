// The form that adds a game. The daemon says which games there are, and which fields each needs.

import { call } from "../lib/key.js";
import { Form, useForm } from "../ui/form.js";
import { html, useState } from "../ui/preact.js";

/** @typedef {{game: string, title: string, setup: string, port?: number, listen?: number, takes_password?: boolean}} Kind */
/** @typedef {{kept: boolean, refresh: () => void}} Props `kept` says that the daemon has a data folder to write to. */

/** @param {string} text An empty field is left out, and so gets the game's usual port. */
const portIn = (text) => (text ? Number(text) : undefined);

/** @param {{kind: Kind} & Props} props */
function KindForm({ kind, kept, refresh }) {
  const { values, set, bind } = useForm({ host: kind.port ? "127.0.0.1" : "", port: String(kind.port ?? ""), listen: String(kind.listen ?? ""), password: "" });
  const [{ busy, error }, setOutcome] = useState({ busy: false, error: "" });
  async function add() {
    setOutcome({ busy: true, error: "" });
    const answer = await call("POST", "v1/games", {}, { ...values, game: kind.game, port: portIn(values.port), listen: portIn(values.listen) });
    setOutcome({ busy: false, error: answer.error ? `Not added: ${answer.error}` : "" });
    if (answer.data) set({ password: "" });
    refresh();
  }
  const portField = (/** @type {"port" | "listen"} */ name, /** @type {string} */ label) => html`
    <label>${label}<input name=${name} type="number" inputmode="numeric" min="1" max="65535" ...${bind(name)} /></label>`;
  return html`
    <${Form} id="add-game" onSubmit=${add}>
      <p class="setup">${kind.setup}</p>
      ${kind.port && html`
        <div class="options">
          <label>Game’s machine<input name="host" required autocomplete="off" autocapitalize="none" spellcheck=${false} ...${bind("host")} /></label>
          ${portField("port", "Game’s port")}
          ${kind.listen && portField("listen", "Listen port")}
          ${kind.takes_password && html`<label>Password<input name="password" type="password" autocomplete="new-password" ...${bind("password")} /></label>`}
        </div>
        <p class="note">
          127.0.0.1 is the machine that racefeedd runs on. For another, type its address or name.${" "}
          ${kind.takes_password && "The password is never shown again."}
        </p>`}
      <div class="line">
        <button id="add" class="button primary" disabled=${busy}>Add ${kind.title}</button>
        ${!kept && html`<span id="until-stopped" class="note">It will be forgotten when racefeedd stops.</span>`}
      </div>
      <p id="add-error" class="error" role="alert">${error}</p>
    <//>`;
}

/** @param {{kinds: Kind[]} & Props} props */
export function AddGame({ kinds, ...props }) {
  const [picked, pick] = useState("");
  const kind = kinds.find(({ game }) => game === picked);
  return html`
    <div class="padded">
      <div class="kinds" role="group" aria-label="Game">
        ${kinds.map(({ game, title }) => html`<button id="kind-${game}" class="button" aria-pressed=${game === picked} onClick=${() => pick(game)}>${title}</button>`)}
      </div>
      ${kind && html`<${KindForm} key=${picked} kind=${kind} ...${props} />`}
    </div>`;
}
