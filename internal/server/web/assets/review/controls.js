// The buttons that steer a review.

/** @import { Player } from "./player.js" */

import { formatClock } from "../../racefeed.js";
import { Form, useForm } from "../ui/form.js";
import { html } from "../ui/preact.js";
import { toast } from "../ui/toast.js";
import { parseClock } from "./clock.js";

const STEP_MS = 5000;
const STATUS = { seeking: "Seeking…", playing: "Playing", paused: "Paused", ended: "End of the recording", failed: "Stopped" };

/** @param {{player: Player, endMs?: number, onAgain: () => void, onGo: (ms: number) => void}} props */
export function Controls({ player, endMs = Infinity, onAgain, onGo }) {
  const { values, bind } = useForm({ time: "" });
  const { status, ms = 0 } = player;
  const running = status === "playing" || status === "seeking";
  function go() {
    const typed = parseClock(values.time);
    if (typed === undefined) toast("Type a time on the race clock, such as 12:34 or 1:02:03.");
    else if (typed > endMs) toast(`The race only gets as far as ${formatClock(endMs)}.`);
    else onGo(typed);
  }
  return html`
    <section class="panel controls">
      <b id="clock">${ms < 0 && "−"}${formatClock(Math.abs(ms))}</b>
      <span id="status" class="pill" role="status" data-status=${status}>${STATUS[status]}</span>
      <div class="line buttons">
        <button id="back" class="button" aria-label="Back 5 seconds" onClick=${() => player.step(ms - STEP_MS)}>−5 s</button>
        <button id="play" class="button primary" onClick=${() => (running ? player.pause() : player.play(player.ms))}>${running ? "Pause" : "Play"}</button>
        <button id="forward" class="button" aria-label="Forward 5 seconds" onClick=${() => player.step(ms + STEP_MS)}>+5 s</button>
        <button id="again" class="button" onClick=${onAgain}>Again</button>
      </div>
      <${Form} class="line" onSubmit=${go}>
        <input id="time" aria-label="Time on the race clock" placeholder="12:34" autocomplete="off" ...${bind("time")} />
        <button id="go" class="button">Go</button>
      <//>
    </section>`;
}
