"""Which clips a study or a run compares."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from accounts.models import Project
from catalog.models import BestSample, Clip, Exclusion, Sampling
from catalog.names import merged_ids, model_names, task_names

TASKS_PER_READ = 200  # On SQLite, a long read would hold up votes.


class UsableClip(NamedTuple):
    id: int
    task_id: int
    model_id: int  # The model that it counts as, after merges.
    sample: int
    video_id: int
    own_model_id: int


@dataclass(frozen=True)
class Lineup:
    """The clips of one task that meet each other."""

    task_id: int
    sample: int  # The shared index where samples are matched, and otherwise 0.
    clips: dict[int, UsableClip]  # By model id.


def excluded_ids(project: Project) -> set[int]:
    decisions = Exclusion.objects.filter(clip__model__project=project).order_by("pk")
    return {clip for clip, excluded in dict(decisions.values_list("clip", "excluded")).items() if excluded}


def usable_clips(
    project: Project, *, tasks: Collection[int] | None = None, models: Collection[int] | None = None
) -> Iterator[UsableClip]:
    """Clips that are not replaced, excluded or hidden, in the order of their tasks' ids."""
    merged, excluded = merged_ids(project), excluded_ids(project)
    shown = set(model_names(project, hidden=False))
    if models is not None:
        wanted = {merged.get(model) for model in models}
        shown = {model for model in shown if merged.get(model) in wanted}
    visible = set(task_names(project, hidden=False))
    task_ids = sorted(visible if tasks is None else visible.intersection(tasks))
    for start in range(0, len(task_ids), TASKS_PER_READ):
        clips = Clip.objects.filter(task__in=task_ids[start : start + TASKS_PER_READ], replaced=False)
        rows = clips.order_by("task", "model", "sample").values_list("pk", "task", "model", "sample", "video")
        for pk, task, model, sample, video in rows:
            if model in shown and model in merged and pk not in excluded:
                yield UsableClip(pk, task, merged[model], sample, video, model)


def _lot(clip: UsableClip, seed: int) -> bytes:
    """Each clip draws for itself, so adding a model or a task moves no other choice."""
    return hashlib.blake2b(f"{seed} {clip.task_id} {clip.own_model_id} {clip.sample}".encode()).digest()


def lineups(
    project: Project,
    sampling: str = Sampling.SEEDED,
    seed: int = 0,
    *,
    tasks: Collection[int] | None = None,
    models: Collection[int] | None = None,
) -> list[Lineup]:
    """One lineup per task, or per task and sample index. Where no best was kept, the seed decides."""
    matched = Sampling(sampling) is Sampling.MATCHED
    kept: dict[int, int] = {}
    if sampling == Sampling.BEST:
        choices = BestSample.objects.filter(clip__model__project=project).order_by("pk")
        kept = dict(choices.values_list("clip", "pk"))

    def priority(clip: UsableClip) -> tuple[int, bytes]:
        return (clip.own_model_id == clip.model_id if matched else kept.get(clip.id, 0)), _lot(clip, seed)

    chosen: defaultdict[tuple[int, int], dict[int, UsableClip]] = defaultdict(dict)
    for clip in usable_clips(project, tasks=tasks, models=models):
        clips = chosen[clip.task_id, clip.sample if matched else 0]
        rival = clips.get(clip.model_id)
        clips[clip.model_id] = max(rival, clip, key=priority) if rival else clip
    return [Lineup(*place, clips) for place, clips in sorted(chosen.items())]
