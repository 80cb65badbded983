// How long, and how much of, each clip was really in front of the annotator.

const SLICES = 1000;
// A longer gap between two screen refreshes means that the tab was hidden or the computer asleep.
const LONGEST_GAP = 0.5;

export class Watch {
  seconds = 0;
  #played = [0, 0];
  #seen = [new Uint8Array(SLICES), new Uint8Array(SLICES)];
  #last = null;

  /** The seconds for which both clips have been seen playing. */
  get played() {
    return Math.min(...this.#played);
  }

  tick(now, { timeline, layout }, isCovered) {
    const { time, videos, leader } = timeline;
    const last = this.#last;
    this.#last = isCovered ? null : { now, time };
    if (!last || isCovered) return;
    const gap = (now - last.now) / 1000;
    this.seconds += Math.min(gap, LONGEST_GAP);
    const advance = time - last.time;
    const ran = !leader.paused && advance > 0 && gap <= LONGEST_GAP && advance <= LONGEST_GAP * timeline.speed;
    // Stepping through frames is watching too, and a jump is not.
    const from = ran || (advance > 0 && advance < 0.15) ? last.time : time;
    videos.forEach((video, index) => {
      if (!layout.shows(index)) return;
      if (ran) this.#played[index] += advance / timeline.speed;
      const slice = (at) => Math.floor((at / video.duration) * SLICES);
      this.#seen[index].fill(1, slice(from), slice(time) + 1);
    });
  }

  report() {
    const shares = this.#seen.map((slices) => slices.reduce((sum, seen) => sum + seen) / SLICES);
    return { seconds: this.seconds, played: this.played, watched: Math.min(...shares) };
  }
}
