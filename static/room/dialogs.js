import { Shelf } from "./shelf.js";

/** The instructions open by themselves once, and again when the researcher has changed them. */
export function bindDialogs(owner, onStart) {
  document.addEventListener("click", ({ target }) => {
    document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal();
    target.closest("[data-closes]")?.closest("dialog").close();
  });

  const instructions = document.getElementById("instructions");
  const read = new Shelf(`${owner}/read`);
  const id = instructions.dataset.version;
  if (read.all().some((entry) => entry.id === id)) return;
  instructions.showModal();
  instructions.addEventListener("close", () => read.add({ id }) && onStart(), { once: true });
}
