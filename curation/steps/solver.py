"""Keeps the tasks that a strong generator can do and a weak one cannot."""

from collections.abc import Iterator
from functools import partial

from pydantic import BaseModel, Field

from catalog.models import Video
from curation.asking import Ask, Remark, question, reference_parts, video_parts
from curation.findings import fail, judge
from curation.generation.shots import Shot, shot_of
from curation.models import Candidate, Generation
from curation.orders import Order
from curation.step import Pool, Step

INSTRUCTIONS = """Score how well this one video carries out its task, from what its frames show. The main
event counts most, then the stated details. Beauty does not count.
5: all of it, with hardly a slip.
4: the main event and most of the details.
3: the main event can be recognised, though several details are wrong or missing.
2: the main event, or the hidden outcome if one is given, is missing, unfinished or wrong.
1: it shows something else, or nothing."""
FORM = '{"reason": "one sentence", "score": 3}'
STRONG_AT_LEAST, WEAK_AT_MOST = 3, 2
# Not one of the benchmark's samples: these clips chose the task, and would flatter the strong solver on it.
SAMPLE = -1
TYPICAL_VIDEO = Video(digest="", width=1280, height=720, frame_times=[n / 8 for n in range(40)])


class Score(BaseModel):
    reason: Remark
    score: int = Field(ge=1, le=5)


def _shots(order: Order, candidate: Candidate) -> list[Shot]:
    configuration = order.options.choices().draw(candidate.name, candidate.first_frame)
    return [shot_of(candidate, candidate, generator, configuration, SAMPLE) for generator in order.generators]


def shoot(order: Order, pool: Pool) -> Iterator[Shot]:
    for each in pool:
        shots = _shots(order, each)
        yield from [shot for shot in shots if not shot.is_possible] or shots


def _trials(order: Order, candidate: Candidate) -> list[Generation | None]:
    """The strong and the weak solver's, or none if either cannot do this type of task."""
    shots = _shots(order, candidate)
    if not all(shot.is_possible for shot in shots):
        return []
    made = {(each.generator, each.key): each for each in candidate.trials.all()} if candidate.pk else {}
    return [made.get((shot.generator.name, shot.key)) for shot in shots]


def _keep(trial: Generation | None, lmm: str, answer: Score) -> None:
    assert trial
    same = Generation.objects.filter(pk=trial.pk, key=trial.key)
    same.update(score=answer.score, rationale=answer.reason, scored_by=lmm)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        trials = _trials(order, each)
        if not order.planning and not all(trial and trial.video_id for trial in trials):
            continue
        for trial in trials:
            video = video_parts("The video:", (trial and trial.video) or TYPICAL_VIDEO)
            facts = {"prompt": each.prompt, "hidden outcome": each.outcome, "rubric": each.rubric}
            request = question(INSTRUCTIONS, FORM, facts, (*reference_parts(each), *video))
            keep = partial(_keep, trial, order.lmm)
            yield Ask(request, Score, keep, partial(fail, each, "solver", order.lmm))


def settle(order: Order, pool: Pool) -> None:
    for each in pool:
        trials = [trial for trial in _trials(order, each) if trial]
        if failed := next((trial for trial in trials if trial.failure), None):
            fail(each, "solver", "", f"{failed.generator}: {failed.failure}")
        elif len(scores := [trial.score for trial in trials if trial.score]) == 2:
            (strong, weak), names = scores, [trial.generator for trial in trials]
            fault = "Too hard. " if strong < STRONG_AT_LEAST else "Too easy. " * (weak > WEAK_AT_MOST)
            reason = f"{fault}Of 5, {names[0]} (strong) scored {strong} and {names[1]} (weak) {weak}."
            judge(each, "solver", order.lmm, not fault, reason)


STEP = Step("solver", "Solver filter", lambda each: bool(each.prompt), shoot=shoot, ask=ask, settle=settle)
