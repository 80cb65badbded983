"""Keeps the best of each model's samples of a task, whether they were generated here or imported."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from catalog.clips import keep_best
from catalog.models import BestSample, Clip, Task
from catalog.names import model_names
from catalog.selection import usable_clips
from curation.asking import Ask, Remark, question, reference_parts, video_parts
from curation.findings import note
from curation.models import Verdict
from curation.orders import Order
from curation.step import Pool, Step

INSTRUCTIONS = """These numbered videos are attempts at one task. Choose the one that carries it out best:
first by the main event, then by the stated details. Their order means nothing."""
FORM = '{"reason": "one sentence", "best": 1}'


class Choice(BaseModel):
    reason: Remark
    best: int = Field(ge=1)

    @model_validator(mode="after")
    def was_shown(self, info: ValidationInfo) -> "Choice":
        if self.best > (info.context or 0):
            raise ValueError("there is no such video")
        return self


def _is_chosen(clips: list[Clip]) -> bool:
    """A choice stands, whoever made it, until its clip is excluded or a new sample arrives."""
    newest = max(clip.created for clip in clips)
    return BestSample.objects.filter(clip__in=clips, created__gte=newest).exists()


def _keep(order: Order, subject: str, clips: list[Clip], choice: Choice) -> None:
    if not _is_chosen(clips):
        keep_best(clip := clips[choice.best - 1], len(clips), order.lmm[:200])
        reason = f"Sample {clip.sample} of {len(clips)}. {choice.reason}"
        note(order.project, "best", subject, Verdict.PASSED, reason, order.lmm)


def _ask(order: Order, task: Task, model: str, clips: list[Clip]) -> Ask:
    assert task.brief
    # LMMs favour a position, which must not turn into favouring the first sample.
    clips.sort(key=lambda clip: hashlib.sha256(f"{task.name}{clip.video.digest}".encode()).digest())
    media = list(reference_parts(task.brief))
    for number, clip in enumerate(clips, 1):
        media += video_parts(f"Video {number}:", clip.video)
    request = question(INSTRUCTIONS, FORM, {"prompt": task.brief.prompt, "rubric": task.brief.rubric}, media)
    subject = f"{task.name}, {model}"
    fail = partial(note, order.project, "best", subject, Verdict.FAILED, model=order.lmm)
    return Ask(request, Choice, partial(_keep, order, subject, clips), fail, len(clips))


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    tasks, names = {task.pk: task for task in order.tasks() if task.brief}, model_names(order.project)
    groups = defaultdict(list)
    for clip in usable_clips(order.project, tasks=tasks):
        groups[clip.task_id, clip.model_id].append(clip.id)
    for (task, model), ids in groups.items():
        if len(ids) > 1:
            clips = list(Clip.objects.filter(pk__in=ids).select_related("video").order_by("pk"))
            if not _is_chosen(clips):
                yield _ask(order, tasks[task], names[model], clips)


STEP = Step("best", "Best sample", ask=ask)
