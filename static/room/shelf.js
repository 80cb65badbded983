// An ordered list in the browser's storage. Each entry has its own key, so tabs never overwrite each other.

function storage() {
  try {
    return localStorage;
  } catch {
    return {}; // Blocked by the browser's settings.
  }
}

export class Shelf {
  #unstored = new Map();

  constructor(name) {
    this.prefix = `vidjury/${name}/`;
  }

  /** Whether everything here would outlast the page. */
  get isDurable() {
    return !this.#unstored.size;
  }

  all() {
    const stored = Object.entries(storage()).filter(([key]) => key.startsWith(this.prefix));
    return [...stored.map(([, text]) => JSON.parse(text)), ...this.#unstored.values()].sort((a, b) => a.place - b.place);
  }

  add(content) {
    // crypto.randomUUID exists only on HTTPS, and a lab's server is often plain HTTP.
    const id = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
    const entry = { id, ...content, place: (this.all().at(-1)?.place ?? 0) + 1 };
    try {
      localStorage.setItem(this.prefix + entry.id, JSON.stringify(entry));
    } catch {
      this.#unstored.set(entry.id, entry);
    }
    return entry;
  }

  remove({ id }) {
    this.#unstored.delete(id);
    delete storage()[this.prefix + id];
  }
}
