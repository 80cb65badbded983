"""A rubric's text: primary criteria, the hidden outcome, and the basic criteria that all tasks share."""

import re
from collections.abc import Sequence

OUTCOME = "Expected outcome, which the prompt only hints at: "
BASIC = """Basic criteria. These decide only where the primary criteria do not, and give way to them:
1. Whatever the task leaves alone, the background included, keeps its shape and its number.
2. The scene is believable: physics and materials behave, matter is conserved, and writing is legible.
3. Every action or reaction runs its whole course, and looks natural.
4. Last of all, the video is pleasing to look at."""


def compose(criteria: Sequence[str], outcome: str) -> str:
    lines = [OUTCOME + outcome] * bool(outcome) + list(criteria)
    numbered = (f"{number}. {line}" for number, line in enumerate(lines, 1))
    return "\n".join(["Primary criteria:", *numbered, "", BASIC])


def with_outcome(rubric: str, old: str, new: str) -> str:
    if old and OUTCOME + old in rubric:
        return rubric.replace(OUTCOME + old, OUTCOME + new if new else "No particular outcome is expected.")
    return f"{OUTCOME}{new}\n\n{rubric}" if new else rubric


def quotes(prompt: str, outcome: str) -> bool:
    """Whether the prompt holds the outcome word for word. A paraphrase takes an LMM to see."""
    words, secret = (" ".join(re.findall(r"\w+", text.casefold())) for text in (prompt, outcome))
    return bool(secret) and (f" {secret} " in f" {words} " if secret.isascii() else secret in words)
