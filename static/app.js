// Behaviour that any page asks for with a data attribute, since the content policy allows no inline script.

document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  const copy = target.closest("[data-copy]");
  if (copy) {
    const input = copy.previousElementSibling;
    input.select();
    // The clipboard exists only on HTTPS and localhost; elsewhere the selection is left to copy.
    await navigator.clipboard?.writeText(input.value).then(() => (copy.textContent = "Copied"));
  }
});

document.addEventListener("change", ({ target }) => {
  target.closest("form[data-submit-on-change]")?.requestSubmit();
});
