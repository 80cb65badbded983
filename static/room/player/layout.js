// How the two pictures share the stage: side by side, flipped in place, or under a wipe.

const GAP = 8;
const TALL = 0.8;
// Clips are stacked only where that makes them clearly larger.
const WORTH_STACKING = 1.3;

/** The largest area that pictures of all these shapes can have inside one cell. */
function commonArea(ratios, width, height) {
  return Math.min(...ratios.map((ratio) => Math.min(width, Math.max(height, 0) * ratio) ** 2 / ratio));
}

export class Layout {
  #ratios = [];
  #wipe = 0.5;

  constructor(root) {
    this.root = root;
    this.stage = root.querySelector(".stage");
    this.pictures = [...root.querySelectorAll(".picture")];
    new ResizeObserver(() => this.#fit()).observe(this.stage);
  }

  /** "split", "wipe", or the side that a flip shows: "left" or "right". */
  get view() {
    return this.root.dataset.view;
  }

  set view(view) {
    this.root.dataset.view = view;
    this.#fit();
  }

  get wipe() {
    return this.#wipe;
  }

  set wipe(share) {
    this.#wipe = Math.min(Math.max(share, 0), 1);
    this.stage.style.setProperty("--wipe", `${this.#wipe * 100}%`);
  }

  shows(index) {
    return this.view !== ["right", "left"][index];
  }

  load(videos) {
    this.#ratios = videos.map((video) => video.videoWidth / video.videoHeight);
    this.root.toggleAttribute("data-tall", this.#ratios.every((ratio) => ratio < TALL));
    this.wipe = 0.5;
    this.view = this.view === "right" ? "left" : this.view;
  }

  /** Both get the same area whatever their resolution, so that neither looks the more important. */
  #fit() {
    if (!this.#ratios.length) return;
    const { clientWidth: width, clientHeight: height } = this.stage;
    const caption = this.stage.querySelector("figcaption").offsetHeight;
    const inRow = commonArea(this.#ratios, (width - GAP) / 2, height - caption);
    const inColumn = commonArea(this.#ratios, width, (height - GAP) / 2 - caption);
    const split = this.view === "split";
    const stacked = split && inColumn > inRow * WORTH_STACKING;
    const area = stacked ? inColumn : split ? inRow : commonArea(this.#ratios, width, height - caption);
    this.stage.toggleAttribute("data-stacked", stacked);
    this.#ratios.forEach((ratio, index) => {
      this.pictures[index].style.width = `${Math.sqrt(area * ratio)}px`;
      this.pictures[index].style.height = `${Math.sqrt(area / ratio)}px`;
    });
  }
}
