// One clock for two videos. The longer leads, and the shorter holds its last frame.

const IN_STEP = 0.002;
const DRIFTING = 0.006;
const LOST = 0.15;
const NUDGE = 0.25;
const BEFORE_END = 0.001;

function seekVideo(video, time) {
  video.currentTime = Math.min(time, video.duration - BEFORE_END);
  return new Promise((resolve) => video.addEventListener("seeked", resolve, { once: true }));
}

export class Timeline {
  videos = [];
  playing = false;
  looping = true;
  speed = 1;
  #moves = 0;

  get duration() {
    return this.leader?.duration ?? 0;
  }

  get time() {
    return this.leader?.currentTime ?? 0;
  }

  /** Takes two videos that stand at their start, or none. */
  load(videos) {
    this.#hold();
    this.videos = videos;
    [this.leader, this.follower] = [...videos].sort((a, b) => b.duration - a.duration);
    this.playing = false;
    if (!this.leader) return;
    this.leader.onended = () => (this.looping && this.playing ? this.seek(0) : (this.playing = false));
    this.setSpeed(this.speed);
  }

  play() {
    if (!this.leader) return;
    this.playing = true;
    if (this.time >= this.duration - 2 * BEFORE_END) this.seek(0);
    else if (this.videos.some((video) => video.seeking)) this.seek(this.time);
    else this.#run();
  }

  pause() {
    if (!this.playing) return;
    this.playing = false;
    this.seek(this.time);
  }

  async seek(time) {
    const move = this.#hold();
    await Promise.all(this.videos.map((video) => seekVideo(video, time)));
    if (move === this.#moves && this.playing) this.#run();
  }

  setSpeed(speed) {
    this.speed = speed;
    for (const video of this.videos) video.playbackRate = speed;
  }

  /** Called on every screen refresh. A small gap is closed by speed, since a seek would stutter. */
  keepInStep() {
    const { leader, follower } = this;
    if (!leader || leader.paused || follower.paused || leader.seeking) return;
    const gap = follower.currentTime - Math.min(leader.currentTime, follower.duration);
    if (Math.abs(gap) > LOST) this.seek(Math.min(leader.currentTime, follower.currentTime));
    else if (Math.abs(gap) > DRIFTING) follower.playbackRate = this.speed * (1 - Math.sign(gap) * NUDGE);
    else if (Math.abs(gap) < IN_STEP) follower.playbackRate = this.speed;
  }

  #hold() {
    for (const video of this.videos) video.pause();
    return ++this.#moves;
  }

  #run() {
    for (const video of this.videos.filter((one) => this.time < one.duration - BEFORE_END)) {
      // A phone that is saving power refuses to play before a tap.
      video.play().catch((error) => error.name === "NotAllowedError" && (this.playing = false));
    }
  }
}
