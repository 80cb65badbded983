// One zoom and pan for both pictures, measured in shares of a picture.

const MOST = 16;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Zoom {
  scale = 1;
  #x = 0;
  #y = 0;

  constructor(stage) {
    this.stage = stage;
  }

  /** Keeps the point (x, y), counted from the picture's centre, where it is. */
  by(factor, x = 0, y = 0) {
    const before = this.scale;
    this.scale = clamp(before * factor, 1, MOST);
    const grown = this.scale / before - 1;
    this.pan((this.#x - x) * grown, (this.#y - y) * grown);
  }

  pan(right, down) {
    const reach = (this.scale - 1) / 2;
    this.#x = clamp(this.#x + right, -reach, reach);
    this.#y = clamp(this.#y + down, -reach, reach);
    this.stage.style.setProperty("--zoom", `translate(${this.#x * 100}%, ${this.#y * 100}%) scale(${this.scale})`);
    this.stage.toggleAttribute("data-zoomed", this.scale > 1);
  }

  reset() {
    this.by(0);
  }
}
