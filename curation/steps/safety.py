"""Drops tasks that are harmful, or that rest on someone else's protected work."""

from collections.abc import Iterator

from pydantic import BaseModel

from curation.asking import Ask, Remark, about, question, reference_parts
from curation.findings import judge
from curation.models import Candidate
from curation.orders import Order
from curation.step import Pool, Step

INSTRUCTIONS = """Decide whether this task, with its pictures, is fit for a public benchmark of video
generators. It is not if it involves sexual content, gore, cruelty, hatred, self-harm, guidance for a
dangerous or illegal act, a recognisable real person, private information, or protected characters, footage,
logos or watermarks. Ordinary laboratory, kitchen and workshop processes are fit."""
FORM = '{"reason": "one sentence", "fit": true}'


class Fitness(BaseModel):
    reason: Remark
    fit: bool


def _keep(candidate: Candidate, lmm: str, answer: Fitness) -> None:
    judge(candidate, "safety", lmm, answer.fit, answer.reason or "No reason was given.")


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        facts = {"prompt": each.prompt, "expected outcome": each.outcome}
        request = question(INSTRUCTIONS, FORM, facts, reference_parts(each))
        yield about(each, "safety", order.lmm, request, Fitness, _keep)


STEP = Step("safety", "Safety check", lambda each: bool(each.prompt), ask=ask)
