"""Prompts for image-to-video tasks, from their segment or, with no source, from their reference frames."""

from collections.abc import Iterator

from catalog.models import TaskType
from curation.asking import Ask, about, question, reference_parts
from curation.findings import record
from curation.models import Candidate
from curation.orders import Order
from curation.sources import frame_parts, spread
from curation.step import Pool, Step, with_typical_prompts
from curation.steps.write import CLUES, FORM, Draft

AIMS = {
    "kft": """The generator gets the first frame alone. Set out the state that it shows, and the event that
follows. The event need only follow logically, so do not tie it to the look of any later frame.""",
    "flt": """The generator gets the first and the last frame, and must begin and end on them exactly. Set out
the process that leads from one to the other, stage by stage.""",
}
INSTRUCTIONS = """Write the prompt for an image-to-video task from these frames, as one paragraph of at most
120 words about one silent shot. Describe only what can be seen, and mention neither frames nor their
numbers."""
FRAMES = 8


def _keep(candidate: Candidate, lmm: str, draft: Draft) -> None:
    record(candidate, "describe", lmm, prompt=draft.prompt, outcome=draft.outcome)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        segment = frame_parts(each.source, spread(each.start, each.end, FRAMES)) if each.source else []
        instructions = "\n\n".join([INSTRUCTIONS, AIMS[each.type], CLUES])
        facts = {"reasoning": each.is_reasoning}
        request = question(instructions, FORM, facts, segment or reference_parts(each))
        yield about(each, "describe", order.lmm, request, Draft, _keep)


def _wants(candidate: Candidate) -> bool:
    framed = bool(candidate.first_frame) or "variation" in candidate.passed
    return candidate.type != TaskType.T2V and framed and not candidate.prompt


STEP = Step("describe", "Write prompts from frames", _wants, ask=ask, foresee=with_typical_prompts)
