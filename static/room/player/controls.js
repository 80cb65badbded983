// What the buttons under the clips do, and what they show.

import { frameAt } from "./frames.js";

const SPEEDS = [1, 0.5, 0.25, 2];
const PAN = 0.15;
const WIPE = 0.04;

export function bindControls(player, screen) {
  const { root, timeline, layout, zoom } = player;
  const actions = {
    play: () => (timeline.playing ? timeline.pause() : timeline.play()),
    restart: () => timeline.seek(0),
    back: () => player.step(-1),
    forward: () => player.step(1),
    speed: () => timeline.setSpeed(SPEEDS[(SPEEDS.indexOf(timeline.speed) + 1) % SPEEDS.length]),
    loop: () => (timeline.looping = !timeline.looping),
    split: () => (layout.view = "split"),
    flip: () => (layout.view = layout.view === "left" ? "right" : "left"),
    wipe: () => (layout.view = layout.view === "wipe" ? "split" : "wipe"),
    wipeLeft: () => (layout.wipe -= WIPE),
    wipeRight: () => (layout.wipe += WIPE),
    zoomIn: () => zoom.by(Math.SQRT2),
    zoomOut: () => zoom.by(Math.SQRT1_2),
    zoomReset: () => zoom.reset(),
    panLeft: () => zoom.pan(PAN, 0),
    panRight: () => zoom.pan(-PAN, 0),
    panUp: () => zoom.pan(0, PAN),
    panDown: () => zoom.pan(0, -PAN),
    filmstrip: () => player.toggleFilmstrip(),
    fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : screen.requestFullscreen()),
  };
  const buttons = {};
  for (const button of root.querySelectorAll("[data-action]")) {
    buttons[button.dataset.action] = button;
    button.onclick = actions[button.dataset.action];
  }
  buttons.fullscreen.hidden = !document.fullscreenEnabled;

  const scrubber = root.querySelector(".scrubber");
  scrubber.oninput = () => {
    const time = scrubber.valueAsNumber * timeline.duration;
    timeline.pause();
    timeline.seek(time);
  };
  scrubber.onkeydown = (event) => {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    player.step(steps);
  };

  const clock = root.querySelector(".clock");
  const counters = root.querySelectorAll(".counter");
  const write = (element, text) => element.textContent !== text && (element.textContent = text);
  const press = (name, on) => buttons[name].ariaPressed !== `${on}` && buttons[name].setAttribute("aria-pressed", on);

  return function showState() {
    const { time, duration, playing } = timeline;
    scrubber.value = duration && time / duration;
    write(clock, `${time.toFixed(playing ? 1 : 2)} / ${duration.toFixed(1)} s`);
    write(buttons.speed.firstElementChild, `${timeline.speed}×`);
    write(buttons.zoomReset.firstElementChild, `${Math.round(zoom.scale * 100)}%`);
    counters.forEach((counter, index) => {
      const starts = !playing && player.frames?.[index];
      const ended = playing && timeline.videos[index].ended && time < duration;
      write(counter, starts ? `frame ${frameAt(starts, time) + 1} of ${starts.length}` : ended ? "ended" : "");
    });
    press("play", playing);
    press("loop", timeline.looping);
    press("split", layout.view === "split");
    press("flip", layout.view === "left" || layout.view === "right");
    press("wipe", layout.view === "wipe");
    press("filmstrip", !player.strip.hidden);
  };
}
