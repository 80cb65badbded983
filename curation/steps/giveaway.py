"""Drops a reasoning task whose prompt tells the answer."""

from collections.abc import Iterator

from pydantic import BaseModel

from curation.asking import Ask, Remark, about, question
from curation.findings import judge
from curation.models import Candidate
from curation.orders import Order
from curation.step import Pool, Step

INSTRUCTIONS = """A video generator will be given this prompt, to test whether it can work out what happens
next. Decide whether the prompt gives the answer away: whether it states or paraphrases the result, so that
the generator could show it with no reasoning. Clues from which the result must be inferred are fine. The
expected result is the hidden outcome or, where none is given, what the rubric or the clues imply."""
FORM = '{"reason": "one sentence", "gives_away": false}'


class Leak(BaseModel):
    reason: Remark
    gives_away: bool


def _keep(candidate: Candidate, lmm: str, leak: Leak) -> None:
    reason = "The prompt gives its answer away. " * leak.gives_away + leak.reason
    judge(candidate, "giveaway", lmm, not leak.gives_away, reason)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        expected = {"hidden outcome": each.outcome} if each.outcome else {"rubric": each.rubric}
        request = question(INSTRUCTIONS, FORM, {"prompt": each.prompt, **expected})
        yield about(each, "giveaway", order.lmm, request, Leak, _keep)


STEP = Step(
    "giveaway",
    "Give-away check",
    lambda each: bool(each.prompt) and (each.is_reasoning or bool(each.outcome)),
    ask=ask,
)
