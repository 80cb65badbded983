"""What a step is. It may generate clips, then ask an LMM, then decide something at no cost."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from curation.asking import Ask
from curation.generation.shots import Shot
from curation.models import Candidate
from curation.orders import Order

Pool = list[Candidate]
TYPICAL_PROMPT = "word " * 120  # Stands in, in a plan, for text that is yet to be written.


@dataclass(frozen=True)
class Step:
    """Its functions are given the open candidates that it `wants` and has not yet seen."""

    name: str
    title: str
    wants: Callable[[Candidate], bool] = lambda candidate: False
    seed: Callable[[Order], Pool] | None = None  # Blank candidates, which are saved when the run starts.
    shoot: Callable[[Order, Pool], Iterable[Shot]] | None = None
    ask: Callable[[Order, Pool], Iterable[Ask]] | None = None
    settle: Callable[[Order, Pool], None] | None = None
    foresee: Callable[[Order, Pool], Pool] | None = None  # For a plan: what the step's pool will become.

    def share(self, pool: Pool) -> Pool:
        return [each for each in pool if self.name not in each.passed and self.wants(each)]


def with_typical_prompts(order: Order, pool: Pool) -> Pool:
    for candidate in pool:
        candidate.prompt = TYPICAL_PROMPT
        candidate.outcome = "an outcome" * candidate.is_reasoning
    return pool


def falls_due(number: int, share: float) -> bool:
    """True for an evenly spread `share` of the numbers 0, 1, 2 and so on."""
    return int((number + 1) * share + 0.5) > int(number * share + 0.5)
