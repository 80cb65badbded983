// Which pair is on the screen. An answer shows the pair that the server foretold for it, at once.

import { Brief } from "./brief.js";
import { prepareVideos } from "./player/loading.js";
import { Watch } from "./watch.js";

// The second half of a double press arrives sooner than this, and nobody judges a pair so fast.
const DOUBLE_PRESS_SECONDS = 0.5;
// The pair on the screen loads and starts first; then the next ones are fetched and decoded.
const PREPARE_AFTER_MS = 150;

const readClip = ({ url, frames }) => ({ url, frames: JSON.parse(frames) });
const urlsOf = (pair) => pair.clips.map((clip) => clip.url);
const haveSameClips = (one, other) => `${urlsOf(one)}` === `${urlsOf(other)}`;
const isSame = (shown, served) => (shown.assignment ? shown.assignment === served.assignment : haveSameClips(shown, served));

export class Booth {
  /** The pair that waits for an answer. After an undo it has no `assignment` until the server answers. */
  pair = null;
  watch = new Watch();
  /** The answer that an undo takes back, with its pair if that was shown on this page. */
  last = null;
  awaitsFeedback = false;
  onShow = () => {};
  #upcoming = {};
  #brief = new Brief();
  #since = 0;
  #loaded = null;

  constructor(player, outbox) {
    Object.assign(this, { player, outbox });
  }

  /** Whether the pair can be skipped or reported, which needs no clip to play. */
  get isSettled() {
    return Boolean(this.pair?.assignment) && performance.now() - this.#since > DOUBLE_PRESS_SECONDS * 1000;
  }

  get isWatched() {
    const { seconds, played } = this.watch;
    const isShown = this.player.root.dataset.state === "ready" && seconds > DOUBLE_PRESS_SECONDS;
    return this.isSettled && isShown && played >= this.pair.min_watch;
  }

  follow({ pair, upcoming, undoable }) {
    if (pair && this.pair && isSame(this.pair, pair)) this.pair = pair;
    else this.#show(pair);
    if (undoable !== this.last?.assignment) this.last = undoable && { assignment: undoable };
    this.#upcoming = upcoming;
    this.awaitsFeedback = false;
    this.#prepare(upcoming);
  }

  answer(answer) {
    const { pair, watch } = this;
    const { assignment } = pair;
    const next = this.#upcoming[answer.choice];
    this.#upcoming = {};
    this.outbox.send({ assignment, ...answer, ...watch.report() });
    this.last = pair.practice ? null : { assignment, pair, watch, note: answer.note };
    this.awaitsFeedback = pair.practice;
    if (pair.practice) this.pair = null; // Its clips stay in view for the feedback.
    else this.#show(next);
  }

  undo() {
    const { assignment, pair, watch } = this.last;
    this.last = null;
    this.#upcoming = {};
    this.outbox.send({ assignment, undo: true, label: "Undo" });
    this.#show(pair && { ...pair, assignment: null }, watch);
  }

  #show(pair, watch = new Watch()) {
    // Another question about the same clips does not start them again.
    const playsOn = pair && this.pair && haveSameClips(pair, this.pair);
    Object.assign(this, { pair: pair ?? null, watch });
    this.#since = performance.now();
    if (!pair) this.player.clear();
    else if (!playsOn) this.#loaded = this.player.show(pair.clips.map(readClip));
    if (pair) this.#brief.show(pair.brief);
    this.onShow();
  }

  async #prepare(upcoming) {
    await this.#loaded;
    await new Promise((resolve) => setTimeout(resolve, PREPARE_AFTER_MS));
    if (upcoming !== this.#upcoming) return;
    const pairs = Object.values(upcoming);
    prepareVideos(pairs.flatMap(urlsOf));
    for (const pair of pairs) this.#brief.prepare(pair.brief);
  }
}
