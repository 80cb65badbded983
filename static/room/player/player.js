// Two clips on one timeline, inside the markup of room/player.html.

import { bindControls } from "./controls.js";
import { drawFilmstrip } from "./filmstrip.js";
import { stepFrom, stops } from "./frames.js";
import { listenForGestures } from "./gestures.js";
import { Layout } from "./layout.js";
import { closeVideo, takeVideo } from "./loading.js";
import { Timeline } from "./timeline.js";
import { Zoom } from "./zoom.js";

export class Player {
  timeline = new Timeline();
  frames = null;
  onTick = () => {};
  #clips = null;
  #tick = 0;

  /** With `fillsPage`, full screen takes the whole page and the wheel zooms. */
  constructor(root, { fillsPage = false } = {}) {
    this.root = root;
    this.layout = new Layout(root);
    this.zoom = new Zoom(this.layout.stage);
    this.strip = root.querySelector(".filmstrip");
    this.showState = bindControls(this, fillsPage ? document.documentElement : root);
    listenForGestures(this.layout, this.zoom, { wheelZooms: fillsPage });
  }

  /** Plays two clips, each `{url, frames}`, where `frames` lists when each frame starts. */
  async show(clips) {
    this.clear();
    this.#clips = clips;
    const results = await Promise.allSettled(clips.map((clip) => takeVideo(clip.url)));
    const videos = results.flatMap((result) => result.value ?? []);
    if (clips !== this.#clips) return videos.forEach(closeVideo);
    if (videos.length < clips.length) {
      videos.forEach(closeVideo);
      return this.#fail(results.map((result) => result.reason));
    }
    this.timeline.load(videos);
    this.frames = clips.map((clip) => clip.frames);
    videos.forEach((video, index) => {
      video.onerror = () => this.#fail(videos.map((one) => one.error && new Error("It stopped decoding.")));
      this.layout.pictures[index].replaceChildren(video);
    });
    this.timeline.play();
    this.zoom.reset();
    this.layout.load(videos);
    this.root.dataset.state = "ready";
    this.#drawStrip();
    this.#refresh();
  }

  clear() {
    const { videos } = this.timeline;
    cancelAnimationFrame(this.#tick);
    this.#clips = this.frames = null;
    this.timeline.load([]);
    for (const part of [...this.layout.pictures, this.strip]) part.replaceChildren();
    // Closing takes some milliseconds, which the next pair should not wait for.
    setTimeout(() => videos.forEach(closeVideo), 200);
    this.root.dataset.state = "loading";
  }

  step(steps) {
    if (!this.frames) return;
    const { time, duration } = this.timeline;
    this.timeline.pause();
    this.timeline.seek(stepFrom(stops(this.frames, duration), time, steps));
  }

  toggleFilmstrip() {
    this.strip.hidden = !this.strip.hidden;
    this.#drawStrip();
  }

  #drawStrip() {
    if (this.strip.hidden || !this.timeline.duration) return;
    drawFilmstrip(this.strip, this.#clips.map((clip) => clip.url), this.timeline);
  }

  #fail(errors) {
    this.clear();
    const lines = errors.flatMap((error, index) => (error ? `Clip ${"AB"[index]} cannot be played. ${error.message}` : []));
    this.root.querySelector(".failure").textContent = lines.join(" ");
    this.root.dataset.state = "failed";
  }

  #refresh() {
    this.#tick = requestAnimationFrame((now) => {
      this.timeline.keepInStep();
      this.showState();
      this.onTick(now);
      this.#refresh();
    });
  }
}
