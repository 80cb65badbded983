// The choices, and the other things that can be said about a pair.

const byId = (id) => document.getElementById(id);

function whyNot(booth) {
  const { timeline, layout, root } = booth.player;
  if (booth.awaitsFeedback) return "";
  if (!booth.pair?.assignment) return "Not counted: the next pair has not arrived yet.";
  if (root.dataset.state !== "ready") return "Not counted: the clips are not playing.";
  if (layout.view === "left" || layout.view === "right") return "Not counted: flip with X to watch both clips first.";
  return `Not counted: ${timeline.playing ? "watch" : "play"} both clips a little longer first.`;
}

export function bindBallot(booth) {
  const [ballot, note, said, undo] = ["ballot", "note", "said", "undo"].map(byId);
  const choices = [...ballot.querySelectorAll("[data-choice]")];

  for (const button of document.querySelectorAll("[data-choice]")) {
    button.onclick = () => {
      button.closest("dialog")?.close();
      const isAllowed = choices.includes(button) ? booth.isWatched : booth.isSettled;
      if (!isAllowed) return void (said.textContent = whyNot(booth));
      const label = button.querySelector("span").textContent;
      booth.answer({ choice: button.dataset.choice, note: note.value.trim(), label });
      note.value = "";
      said.textContent = `Last answer: ${label}`;
      button.animate({ backgroundColor: ["var(--accent)", "var(--raised)"] }, 250);
    };
  }
  undo.onclick = () => {
    const isWaiting = booth.outbox.waiting.all().length;
    if (!booth.last) return void (said.textContent = isWaiting ? "Not undone: still saving." : "There is nothing to undo.");
    const kept = booth.last.note ?? "";
    booth.undo();
    note.value = kept;
    said.textContent = "Your last answer was taken back.";
  };
  byId("write").onclick = () => note.focus();
  note.onkeydown = ({ key, isComposing }) => {
    if ((key === "Enter" || key === "Escape") && !isComposing) note.blur();
  };
  booth.onShow = () => {
    const labels = booth.pair?.labels; // An aspect of amount has its own.
    if (labels) for (const button of choices) button.querySelector("span").textContent = labels[button.dataset.choice];
    note.value = "";
    showReadiness();
  };

  // The choices are marked, not disabled, so that an early press can be told why it did not count.
  function showReadiness() {
    const isWaiting = `${!booth.isWatched}`;
    if (choices[0].getAttribute("aria-disabled") === isWaiting) return;
    for (const button of choices) button.setAttribute("aria-disabled", isWaiting);
  }
  return showReadiness;
}
