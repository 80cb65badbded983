"""From the names in a file of votes or scores to the project's tasks, models and clips."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from accounts.models import Project
from accounts.names import MAX_NAME_LENGTH, clean_name
from catalog.files.names import name_key
from catalog.files.paths import path_parts
from catalog.models import Clip
from catalog.names import by_name

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Found:
    id: int
    task: str
    model: str
    name: str


def task_name(text: str) -> str:
    """Where a file names its tasks by their prompts, a long one is cut, and stays distinct."""
    name = " ".join(text.split())
    if len(name) > MAX_NAME_LENGTH:
        name = f"{name[:80]}… {hashlib.sha256(name_key(name).encode()).hexdigest()[:10]}"
    return name and clean_name(name, "task")


class ClipFinder:
    def __init__(self, project: Project) -> None:
        self.at: dict[tuple[str, str], set[Found]] = defaultdict(set)
        self.whole: dict[Parts, set[Found]] = defaultdict(set)
        self.ending: dict[Parts, set[Found]] = defaultdict(set)
        clips = Clip.objects.filter(task__project=project, replaced=False)
        for pk, task, model, sample, source in clips.values_list(
            "pk", "task__name", "model__name", "sample", "source"
        ):
            clip = Found(pk, task, model, f"{model}/{task}/{sample}")
            self.at[task, model].add(clip)
            self.whole[_parts(clip.name)].add(clip)
            self.whole[parts := _parts(source)].add(clip)
            for start in range(len(parts)):
                self.ending[parts[start:]].add(clip)
        self.models = {model for _, model in self.at}

    def find(self, task: str, model: str, path: str) -> Found | None:
        """The one clip that a row can mean. Among several samples, only a path can tell."""
        clips = self.at.get((task, model), set())
        if path:
            parts = _parts(path)
            tails = (self.whole.get(parts[start:], ()) for start in range(len(parts) - 1))
            named = self.ending.get(parts, set()).union(*tails)
            # A path alone is trusted only if it has a folder, and the row names no other model of ours.
            if model in self.models or (model and len(parts) == 1):
                named = {clip for clip in named if clip.model == model}
            clips = (named & clips) or named
        return next(iter(clips)) if len(clips) == 1 else None


def _parts(path: str) -> Parts:
    return tuple(map(name_key, path_parts(path)))


def link(
    project: Project, frame: pl.DataFrame, sides: Sequence[str], prompts: Mapping[str, str]
) -> pl.DataFrame:
    """The frame under the catalog's names, with `clip_id<side>` wherever the catalog has the clip.

    Each side is a suffix of the columns `model` and `clip`. `prompts` are the file's. Nothing is written.
    """
    frame = _spelled_as_in_catalog(project, frame, sides)
    finder = ClipFinder(project)
    columns = ((f"model{side}", f"clip{side}") for side in sides)
    named = pl.concat(frame.select("task", model=model, clip=clip).unique() for model, clip in columns)
    rows = named.unique().iter_rows() if finder.at else ()
    found = {row: clip for row in rows if (clip := finder.find(*row))}
    tasks = _catalog_tasks(project, {(row[0], clip.task) for row, clip in found.items()}, prompts)
    # What its clips show a name to mean also holds for its rows whose clips were not imported.
    models = _agreed((row[1], clip.model) for row, clip in found.items())
    own = {"clip_id": pl.Int64, "own_task": pl.String, "own_model": pl.String, "own_clip": pl.String}
    links = pl.DataFrame(
        [
            (
                *row,
                clip.id,
                clip.task if (row[0], clip.task) in tasks else None,
                clip.model,
                row[2] and clip.name,
            )
            for row, clip in found.items()
        ],
        {**named.schema, **own},
        orient="row",
    )
    for side in sides:
        suffixed = links.rename({column: column + side for column in links.columns if column != "task"})
        keys = ["task", f"model{side}", f"clip{side}"]
        frame = frame.join(suffixed, on=keys, how="left", maintain_order="left").with_columns(
            pl.coalesce(f"own_model{side}", pl.col(f"model{side}").replace(models)).alias(f"model{side}"),
            pl.coalesce(f"own_clip{side}", f"clip{side}").alias(f"clip{side}"),
        )
    task = pl.coalesce(*(f"own_task{side}" for side in sides), pl.col("task").replace(_agreed(tasks)))
    return frame.with_columns(task=task).drop("^own_.*$")


def _catalog_tasks(
    project: Project, pairs: set[tuple[str, str]], prompts: Mapping[str, str]
) -> set[tuple[str, str]]:
    """Keeps each (file's task, clip's task), unless the file asks of those clips under other prompts too."""
    ours = dict(project.tasks.values_list("name", "brief__prompt"))
    theirs = {task_name(task): name_key(prompt) for task, prompt in prompts.items()}
    claims = Counter(task for _, task in pairs)
    return {
        (name, task)
        for name, task in pairs
        if claims[task] == 1 or theirs.get(name) in (None, name_key(ours[task] or ""))
    }


def _agreed(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    meanings = defaultdict(set)
    for name, meaning in pairs:
        meanings[name].add(meaning)
    return {name: options.pop() for name, options in meanings.items() if name and len(options) == 1}


def _spelled_as_in_catalog(project: Project, frame: pl.DataFrame, sides: Sequence[str]) -> pl.DataFrame:
    rows = list(project.tasks.select_related("brief"))
    tasks = _agreed([(name_key(task.brief.prompt), task.name) for task in rows if task.brief])
    tasks |= {key: task.name for key, task in by_name(rows).items()}
    models = {key: model.name for key, model in by_name(project.video_models.all()).items()}
    spelled = {
        text: tasks.get(name_key(text)) or tasks.get(name_key(name := task_name(text)), name)
        for text in frame["task"].unique()
    }
    frame = frame.with_columns(pl.col("task").replace(spelled))
    for column in (f"model{side}" for side in sides):
        names = frame[column].unique()
        spelled = {name: models.get(name_key(name)) or clean_name(name, "model") for name in names if name}
        frame = frame.with_columns(pl.col(column).replace(spelled))
    return frame
