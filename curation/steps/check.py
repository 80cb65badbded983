"""Excludes clips that do not begin, or end, on their task's reference frames."""

import os
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from django.db.models import Max, QuerySet
from PIL import Image

from accounts.models import Project
from catalog.clips import set_excluded
from catalog.models import Clip, Exclusion, Task
from catalog.revision import changing
from catalog.storage import local_path
from catalog.video.reading import read_frames
from curation.orders import Order
from curation.references import binding_frames
from curation.similarity import SAME, likeness, reduced
from curation.step import Pool, Step

CHECKER = "the reference check"  # No username holds a space.


def standing_exclusions(project: Project) -> QuerySet[Exclusion]:
    """The latest decision about each current clip that has one."""
    decisions = Exclusion.objects.filter(clip__task__project=project, clip__replaced=False)
    latest = decisions.values("clip").annotate(latest=Max("pk")).values("latest")
    return decisions.filter(pk__in=latest).select_related("clip__task__brief", "clip__model").order_by("clip")


def _fault(references: dict[str, Image.Image], clip: Clip) -> str:
    with closing(read_frames(local_path(clip.video.playable))) as frames:
        ends = {"first": next(frames)}
        if "last" in references:
            ends["last"] = deque(frames, maxlen=1)[0] if len(clip.video.frame_times) > 1 else ends["first"]
        for end, reference in references.items():
            if (alike := likeness(reference, ends[end].to_image())) < SAME:
                return f"Its {end} frame has a similarity of {alike:.3f} to the reference, under {SAME}."
    return ""


def _references(task: Task) -> dict[str, Image.Image]:
    references = {}
    for end, name in binding_frames(task.type, task.brief).items():
        with Image.open(local_path(name)) as picture:
            references[end.removesuffix("_frame")] = reduced(picture)
    return references


def _is_news(fault: str, latest: Exclusion | None) -> bool:
    """What a person has decided about a clip is final."""
    return latest.decided_by == CHECKER and latest.excluded != bool(fault) if latest else bool(fault)


def _apply(clip: Clip, fault: str) -> None:
    with changing(clip.task.project_id):
        if _is_news(fault, clip.exclusions.order_by("pk").last()):
            set_excluded(clip, bool(fault), fault or "It matches the reference frames now.", CHECKER)


def settle(order: Order, pool: Pool) -> None:
    decided = {each.clip_id: each for each in standing_exclusions(order.project)}
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as helpers:
        for task in order.tasks():
            references = _references(task)
            if not references:
                clips = [each.clip for each in decided.values() if each.clip.task_id == task.pk]
                faults = [""] * len(clips)
            else:
                clips = list(task.clips.filter(replaced=False).select_related("video"))
                faults = list(helpers.map(partial(_fault, references), clips))
            for clip, fault in zip(clips, faults, strict=True):
                if _is_news(fault, decided.get(clip.pk)):
                    _apply(clip, fault)


STEP = Step("check", "Reference check", settle=settle)
