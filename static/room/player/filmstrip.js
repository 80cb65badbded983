// Both clips at the same evenly spaced moments, one above the other.

import { closeVideo, openVideo } from "./loading.js";

const MOMENTS = 10;
const HEIGHT = 128;

async function drawClip(url, columns) {
  // A video of its own, so that the one on the stage keeps playing.
  const video = await openVideo(url);
  const width = Math.round((HEIGHT * video.videoWidth) / video.videoHeight);
  for (const { time, canvas } of columns) {
    if (!canvas.isConnected) break;
    video.currentTime = Math.min(time, video.duration);
    await new Promise((resolve) => (video.onseeked = resolve));
    Object.assign(canvas, { width, height: HEIGHT }).getContext("2d").drawImage(video, 0, 0, width, HEIGHT);
  }
  closeVideo(video);
}

export function drawFilmstrip(strip, urls, timeline) {
  const times = Array.from({ length: MOMENTS }, (_, index) => ((index + 0.5) / MOMENTS) * timeline.duration);
  const buttons = times.map((time) => {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.setAttribute("aria-label", `Go to ${time.toFixed(2)} seconds`);
    button.append(...urls.map(() => document.createElement("canvas")));
    button.onclick = () => {
      timeline.pause();
      timeline.seek(time);
    };
    return button;
  });
  strip.replaceChildren(...buttons);
  urls.forEach((url, row) => drawClip(url, times.map((time, at) => ({ time, canvas: buttons[at].children[row] }))));
}
