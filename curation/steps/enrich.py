"""Adds the details that a generator can be held to."""

from collections.abc import Iterator

from pydantic import BaseModel, ValidationInfo, model_validator

from catalog.models import Clip, TaskType
from curation.asking import Ask, Prose, about, question
from curation.findings import record
from curation.models import Candidate
from curation.orders import Order
from curation.rubrics import quotes
from curation.step import Pool, Step
from curation.steps.write import LEVELS

INSTRUCTIONS = f"""Expand this text-to-video prompt into one paragraph of at most 150 words, in the same
language. Keep its scene and its event, in one silent shot of five to ten seconds. Add only details that a
viewer could check by looking.
{LEVELS}

For S 1 or 2, give exact counts, and say where things are. For D 1, give the order, direction and manner of
each movement. For K 1, say what a specialist would expect to see. Where levels are not given, judge them.
In a reasoning task, sharpen the clues so that only the hidden outcome can follow, and never state or
paraphrase the outcome."""
FORM = '{"prompt": "..."}'


class Enriched(BaseModel):
    prompt: Prose

    @model_validator(mode="after")
    def keeps_its_secret(self, info: ValidationInfo) -> "Enriched":
        if isinstance(info.context, Candidate) and quotes(self.prompt, info.context.outcome):
            raise ValueError("the prompt states the hidden outcome")
        return self


def _wants(candidate: Candidate) -> bool:
    """A task that has clips keeps its prompt, since they were made from it."""
    filmed = candidate.task_id and Clip.objects.filter(task=candidate.task_id).exists()
    return candidate.type == TaskType.T2V and bool(candidate.prompt) and not filmed


def _keep(candidate: Candidate, lmm: str, answer: Enriched) -> None:
    outdated = {"rubric": ""} if "rubrics" in candidate.passed else {}  # It lists the old prompt's details.
    skeleton = candidate.skeleton or candidate.prompt
    record(candidate, "enrich", lmm, prompt=answer.prompt, skeleton=skeleton, **outdated)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        facts = {"prompt": each.prompt, "reasoning": each.is_reasoning, "hidden outcome": each.outcome}
        request = question(INSTRUCTIONS, FORM, facts | {name: each.tag(name) for name in "SDK"})
        yield about(each, "enrich", order.lmm, request, Enriched, _keep)


STEP = Step("enrich", "Enrich prompts", _wants, ask=ask)
