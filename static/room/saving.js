// Tells the annotator what is not saved yet, and what the server refused.

const count = (number) => `${number} ${number === 1 ? "answer" : "answers"}`;

function describe({ waiting, trouble }) {
  const unsaved = waiting.all().length;
  if (!trouble) return unsaved ? ["", "Saving…", ""] : ["success", "All saved", ""];
  const kept = waiting.isDurable ? "kept in this browser" : "kept only while this page stays open";
  const label = unsaved ? `${count(unsaved)} not saved yet` : trouble === "revoked" ? "Link withdrawn" : "Offline";
  const cause =
    trouble === "revoked" ? "This link no longer works. Ask the researcher for a new one." : "The server cannot be reached, or cannot save at present.";
  const when = trouble === "revoked" ? "you open it here" : "it is back";
  return ["warning", label, unsaved ? `${cause} What you answered is ${kept}, and is sent when ${when}.` : cause];
}

export function showSaving(outbox) {
  const [badge, notice, refusals] = ["saving", "trouble", "refusals"].map((id) => document.getElementById(id));

  outbox.onChange = () => {
    const [level, label, explanation] = describe(outbox);
    badge.className = `badge ${level}`;
    badge.textContent = label;
    if (notice.textContent !== explanation) notice.textContent = explanation;
    const lines = outbox.refused.all().map(({ at, label, note, reason }) => {
      const time = new Date(at).toLocaleTimeString();
      return `${time}: “${label}” was not counted. ${reason}${note ? ` Your note: ${note}` : ""}`;
    });
    refusals.hidden = !lines.length;
    const text = lines.join("\n");
    if (refusals.firstElementChild.textContent !== text) refusals.firstElementChild.textContent = text;
  };
  refusals.querySelector("button").onclick = () => {
    for (const entry of outbox.refused.all()) outbox.refused.remove(entry);
    outbox.onChange();
  };
  addEventListener("beforeunload", (event) => {
    const { waiting, trouble } = outbox;
    if (waiting.all().length && (trouble || !waiting.isDurable)) event.preventDefault();
  });
}
