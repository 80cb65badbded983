// Starts each room/pair.html on a researcher's page while it is in view.

import { listenForKeys } from "./keys.js";
import { Player } from "./player/player.js";

const started = new WeakSet();

function start(root) {
  if (started.has(root)) return;
  started.add(root);
  const player = new Player(root.querySelector(".player"));
  const clips = ["left", "right"].map((side) => ({
    url: root.dataset[side],
    frames: JSON.parse(root.dataset[`${side}Frames`]),
  }));
  listenForKeys(root);
  new IntersectionObserver((changes) => {
    if (changes.at(-1).isIntersecting) player.show(clips);
    else player.clear();
  }).observe(root);
}

const startAll = () => document.querySelectorAll(".pair").forEach(start);
document.addEventListener("htmx:load", startAll);
startAll();
