// A key presses the button that names it in aria-keyshortcuts, so each shortcut is written once.

const NAMES = { " ": "Space", "+": "Plus", "=": "Plus" };

function shortcut({ key, code, shiftKey, ctrlKey, metaKey }) {
  // Cyrillic, Greek and other layouts have no Latin letters, so there the key's place decides.
  const letter = /^[^\x00-\x7f]$/.test(key) && code.startsWith("Key") ? code.at(-1) : key;
  const name = NAMES[key] ?? (letter.length === 1 ? letter.toUpperCase() : letter);
  return (shiftKey && key.length > 1 ? "Shift+" : "") + (ctrlKey || metaKey ? "Control+" : "") + name;
}

function isForFocused({ target, key }) {
  if (target.matches("textarea, select, input:not([type=range])")) return true;
  if (target.matches("input, section")) return /^(Arrow|Home|End|Page)/.test(key);
  return target.matches("button, a, summary") && (key === " " || key === "Enter");
}

export function listenForKeys(root) {
  root.addEventListener("keydown", (event) => {
    const isBracket = event.key === "[" || event.key === "]"; // Many layouts type these with Alt.
    if ((event.altKey && !isBracket) || isForFocused(event)) return;
    const name = isBracket ? event.key : shortcut(event);
    const buttons = (document.querySelector("dialog[open]") ?? root).querySelectorAll("[aria-keyshortcuts]");
    const button = [...buttons].find(
      (one) => one.getAttribute("aria-keyshortcuts").split(" ").includes(name) && !one.closest("dialog:not([open])"),
    );
    if (!button) return;
    event.preventDefault();
    if (!event.repeat || "repeats" in button.dataset) button.click();
  });
  // Enter that is held on a focused button would press it again and again.
  root.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
  });
  // After a click, Space and the arrows must keep their meaning, and not go to what was clicked.
  root.addEventListener("click", ({ detail, target }) => {
    if (!detail || target.matches("textarea")) return;
    if (root.matches("[tabindex]")) root.focus({ preventScroll: true });
    else if (document.activeElement.contains(target)) document.activeElement.blur();
  });
}
