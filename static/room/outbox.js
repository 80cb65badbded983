// Votes and undos are stored first, then sent in order until the server has answered for each.

import { Shelf } from "./shelf.js";

const TIMEOUT_MS = 15_000;
const RETRY_MS = [250, 500, 1000, 2000, 4000];

export class Outbox {
  /** "" while the server answers, else "unreachable" or "revoked". */
  trouble = "";
  onChange = () => {};
  /** Gets the server's view of the study, whenever nothing is waiting to be sent. */
  onState = () => {};
  #busy = false;
  #again = false;
  #failures = 0;
  #retry = 0;

  constructor(url, owner) {
    this.url = url;
    this.waiting = new Shelf(`${owner}/waiting`);
    this.refused = new Shelf(`${owner}/refused`);
    addEventListener("online", () => this.sync());
    // The study may have moved on in another tab, or on another device.
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
    addEventListener("storage", ({ key, newValue }) => key?.startsWith(this.waiting.prefix) && !newValue && this.sync());
  }

  send(step) {
    this.waiting.add(step);
    this.sync();
  }

  async sync() {
    this.onChange();
    this.#again = true;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#retry);
    const state = await this.#drain();
    this.#busy = false;
    this.#failures = state ? 0 : this.#failures + 1;
    this.onChange();
    if (state) this.onState(state);
    else this.#retry = setTimeout(() => this.sync(), RETRY_MS[this.#failures - 1] ?? RETRY_MS.at(-1));
  }

  async #drain() {
    let state;
    do {
      this.#again = false;
      const [entry] = this.waiting.all();
      state = await this.#ask(entry);
      this.trouble = state?.revoked ? "revoked" : state?.progress || state?.early ? "" : "unreachable";
      if (!state?.progress) return null;
      if (state.refused) this.refused.add({ ...entry, reason: state.refused, at: Date.now() });
      if (entry) this.waiting.remove(entry);
    } while (this.#again || this.waiting.all().length);
    return state;
  }

  /** Only our own JSON counts as an answer: a proxy's error or a Wi-Fi login page does not. */
  #ask(entry) {
    const post = entry && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(entry) };
    return fetch(this.url, { ...post, keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) })
      .then((response) => response.json())
      .catch(() => null);
  }
}
