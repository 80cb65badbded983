"""What a mode is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from catalog.aspects.guidelines import Guideline
from judging.ledger.work import Answer
from judging.models import Gives


@dataclass(frozen=True)
class Asking:
    question: str
    answer: str  # What the answer must be. It is not editable, since `read` depends on it.
    choices: tuple[str, ...]
    read: Callable[[Answer, bool], str | float]  # From a reply, and whether a rationale was asked for.

    def closing(self, rationale: bool) -> str:
        if rationale:
            ending = f'End with a line of "Answer: " and {self.answer}.'
            return f"{self.question} Give your reasons in at most three sentences. {ending}"
        return f"{self.question} Reply with {self.answer}, and nothing else."


@dataclass(frozen=True)
class Style:
    gives: Gives
    instructions: str
    ask: Callable[[Guideline], Asking]
    frames: int = 8  # Of each video, by default.
    probabilities: bool = False  # Whether the answer is read from the first token's probabilities.
