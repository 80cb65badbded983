"""The models × tasks grid: which clips there are, and which are missing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Q, QuerySet

from accounts.models import Project
from catalog.models import Clip, Task, VideoModel
from catalog.names import merged_ids, model_names, task_names
from catalog.revision import revision
from catalog.selection import excluded_ids


@dataclass(frozen=True)
class Coverage:
    """Of the tasks and models that are not hidden."""

    clips: int
    tasks: frozenset[int]
    filled: dict[int, set[int]]  # The tasks that have a clip, by the id that a model counts as.

    def missing(self, model_id: int) -> frozenset[int]:
        return self.tasks - self.filled.get(model_id, set())

    @property
    def gaps(self) -> Counter[int]:
        """How many models each task lacks."""
        return Counter(task for model in self.filled for task in self.missing(model))


@dataclass(frozen=True)
class Cell:
    model: VideoModel
    clip_id: int | None
    samples: int
    excluded: bool


@lru_cache(maxsize=8)
def _coverage(project: Project, stamp: str) -> Coverage:
    tasks, merged, clips = frozenset(task_names(project, hidden=False)), merged_ids(project), 0
    filled: dict[int, set[int]] = {}
    for model in model_names(project, hidden=False):
        rows = Clip.objects.filter(model=model, replaced=False).values_list("task", flat=True)
        own = [task for task in rows if task in tasks]
        filled.setdefault(merged.get(model, model), set()).update(own)
        clips += len(own)
    return Coverage(clips, tasks, filled)


def coverage(project: Project) -> Coverage:
    return _coverage(project, revision(project.pk))


def find_tasks(project: Project, words: str = "") -> QuerySet[Task]:
    tasks = project.tasks.select_related("brief").order_by("pk")
    words = words.replace("\0", "").strip()
    return tasks.filter(Q(name__icontains=words) | Q(brief__prompt__icontains=words)) if words else tasks


def columns(project: Project) -> list[VideoModel]:
    models = project.video_models.filter(hidden=False, merged_into=None)
    return sorted(models, key=lambda model: model.name.casefold())


def cells(project: Project, tasks: Sequence[Task], models: Sequence[VideoModel]) -> list[list[Cell]]:
    """A row for each task. A cell shows the first sample that is not excluded."""
    merged, excluded = merged_ids(project), excluded_ids(project)
    clips = Clip.objects.filter(task__in=tasks, model__hidden=False, replaced=False).order_by("sample", "pk")
    samples = defaultdict(list)
    for pk, task, model in clips.values_list("pk", "task", "model"):
        samples[task, merged.get(model)].append(pk)

    def cell(task: Task, model: VideoModel) -> Cell:
        ids = samples[task.pk, model.pk]
        shown = min(ids, key=excluded.__contains__, default=None)
        return Cell(model, shown, len(ids), shown in excluded)

    return [[cell(task, model) for model in models] for task in tasks]
