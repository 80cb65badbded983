"""Rubrics for tasks that have none. An image-to-video prompt is its own primary criterion."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from catalog.models import TaskType
from curation.asking import Ask, Prose, Remark, about, question, reference_parts
from curation.findings import record
from curation.models import Candidate
from curation.orders import Order
from curation.rubrics import compose
from curation.step import Pool, Step

INSTRUCTIONS = """Turn this video prompt into a checklist for comparing generated videos. Each criterion is
one sentence about one thing that can be seen: a subject, a count, a position, an action, an order of events
or a phenomenon. Put the core event first. Cover all that the prompt asks for, add nothing, and leave out
general picture quality. Write in the prompt's language. If this is a reasoning task and no hidden outcome is
given, work out the one visible result that its clues imply, and put it in "outcome". Otherwise leave that
empty."""
FORM = '{"criteria": ["..."], "outcome": ""}'


class Checklist(BaseModel):
    criteria: list[Prose] = Field(min_length=1, max_length=40)
    outcome: Remark | None = ""


def _needs_lmm(candidate: Candidate) -> bool:
    return candidate.type == TaskType.T2V or (candidate.is_reasoning and not candidate.outcome)


def _keep(candidate: Candidate, lmm: str, answer: Checklist) -> None:
    found = {"outcome": answer.outcome or ""} if candidate.is_reasoning and not candidate.outcome else {}
    rubric = compose(answer.criteria, found.get("outcome", candidate.outcome))
    record(candidate, "rubrics", lmm, rubric=rubric, **found)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in filter(_needs_lmm, pool):
        facts = {"prompt": each.prompt, "reasoning": each.is_reasoning, "hidden outcome": each.outcome}
        request = question(INSTRUCTIONS, FORM, facts, reference_parts(each))
        yield about(each, "rubrics", order.lmm, request, Checklist, _keep)


def settle(order: Order, pool: Pool) -> None:
    for each in pool:
        if not _needs_lmm(each):
            author = each.authors.get("prompt", "")
            record(each, "rubrics", author, rubric=compose([each.prompt], each.outcome))


STEP = Step("rubrics", "Rubrics", lambda each: bool(each.prompt) and not each.rubric, ask=ask, settle=settle)
