// Puts the voting room together.

import { bindBallot } from "./ballot.js";
import { Booth } from "./booth.js";
import { bindDialogs } from "./dialogs.js";
import { listenForKeys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Player } from "./player/player.js";
import { showSaving } from "./saving.js";

const ASK_AGAIN_MS = 15_000;
const byId = (id) => document.getElementById(id);
const room = byId("room");
const { steps, owner } = room.dataset;

const player = new Player(room.querySelector(".player"), { fillsPage: true });
const outbox = new Outbox(steps, owner);
const booth = new Booth(player, outbox);
const showReadiness = bindBallot(booth);
let askAgain = 0;
let status = "";

player.onTick = (now) => {
  booth.watch.tick(now, player, Boolean(document.querySelector("dialog[open]")));
  showReadiness();
};

outbox.onState = (state) => {
  byId("progress").value = state.progress.share;
  byId("progress-text").textContent = state.progress.text;
  if (!booth.awaitsFeedback || !state.feedback) return follow(state);
  htmx.swap("#feedback-text", state.feedback, { swapStyle: "innerHTML" });
  room.dataset.phase = "feedback";
  byId("continue").onclick = () => room.dataset.phase === "feedback" && follow(state);
};

function follow(state) {
  room.dataset.phase = state.pair ? (state.pair.practice ? "practice" : "voting") : "ended";
  booth.follow(state);
  clearTimeout(askAgain);
  const ending = byId("ending");
  if (state.pair) return ending.replaceChildren();
  if (!ending.childElementCount || state.status !== status) htmx.trigger(ending, "ended");
  status = state.status;
  // A paused study opens again, and a finished one can be given more tasks.
  askAgain = setTimeout(() => outbox.sync(), ASK_AGAIN_MS);
}

bindDialogs(owner, () => player.timeline.seek(0));
showSaving(outbox);
listenForKeys(document.documentElement);
outbox.sync();
