// The prompt, rubric and reference frames, which the server renders.

export class Brief {
  #html = "";
  #element = document.getElementById("brief");
  #sizes = new ResizeObserver(() => this.#markOverflow());

  show(html) {
    if (html === this.#html) return;
    this.#html = html;
    for (const place of document.querySelectorAll(".brief")) htmx.swap(place, html, { swapStyle: "innerHTML" });
    this.#element.scrollTop = 0;
    this.#sizes.disconnect();
    for (const part of [this.#element, ...this.#element.children]) this.#sizes.observe(part);
  }

  /** Parsing a brief fetches its reference frames. */
  prepare(html) {
    if (html !== this.#html) document.createElement("div").innerHTML = html;
  }

  #markOverflow() {
    this.#element.toggleAttribute("data-overflows", this.#element.scrollHeight > this.#element.clientHeight + 2);
  }
}
