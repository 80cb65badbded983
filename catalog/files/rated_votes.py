"""A judge's scores for the two clips of each human vote, however the two files name them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from statistics import fmean

import numpy as np
import polars as pl

from catalog.aspects.built_in import BUILT_IN
from catalog.files.names import name_key, word_key
from catalog.files.paths import models_and_tasks
from ranking.aspect_accuracy import Rated
from ranking.aspects import measures_amount
from ranking.comparisons import Comparisons
from ranking.keys import group_rows

ON_PROMPT = {word_key(key) for key, aspect in BUILT_IN.items() if aspect.reads_prompt}
PROMPT_MARK = re.compile(r"(?<=\d)-[0-9a-f]{6}$")  # What `catalog.files.uve` adds to a task for its prompt.
ByTask = defaultdict[str, defaultdict[str, list[float]]]
_key = lru_cache(maxsize=4_096)(name_key)


def on_unit_scale(scores: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
    """Scores within 0 to 1 stay. Others are scaled linearly in each aspect, which the flag says."""
    score = pl.col("score")
    if scores["score"].is_between(0, 1).all():
        return scores, False
    scaled = (score - score.min()) / (score.max() - score.min())
    return scores.with_columns(scaled.over("aspect").fill_nan(0.5)), True


def fully_rated(scores: pl.DataFrame) -> pl.DataFrame:
    """Drops the clips that lack one of their task's aspects, since their mean would be of something else."""
    return scores.filter(
        pl.col("aspect").n_unique().over("task", "model", "clip") == pl.col("aspect").n_unique().over("task")
    )


def on_aspect(scores: pl.DataFrame, aspect: str) -> pl.DataFrame:
    """A scorer with no aspects answers every question. The overall one is the mean of those of quality."""
    names = scores["aspect"].unique().to_list()
    kept = [name for name in names if word_key(name) == word_key(aspect)]
    if not kept and not aspect:
        kept = [name for name in names if not measures_amount(name)]
    chosen = fully_rated(scores.filter(pl.col("aspect").is_in(kept or [""])))
    return chosen.group_by("task", "model", "clip", maintain_order=True).agg(pl.col("score").mean())


class _Finder:
    """The scores on one aspect: by the clip's name where the votes use it too, or else by task and model."""

    def __init__(self, scores: pl.DataFrame, aspect: str, *, by_clip: bool) -> None:
        self._by_clip, self._any_task = by_clip, word_key(aspect) not in ON_PROMPT
        self._clips: ByTask = defaultdict(lambda: defaultdict(list))
        self._models: ByTask = defaultdict(lambda: defaultdict(list))
        for task, model, clip, score in on_aspect(scores, aspect).iter_rows():
            self._clips[clip][_key(task)].append(score)
            self._models[_key(model)][_key(task)].append(score)

    def find(self, tasks: list[str], model: str, clip: str) -> float:
        """`tasks` are the names that the vote's task may have, the most exact first."""
        exact = self._by_clip and bool(clip)
        known = self._clips[clip] if exact else self._models[_key(model)]
        for name in (*map(_key, tasks), *[""] * exact):
            if name in known:
                return fmean(known[name])
        return fmean(map(fmean, known.values())) if known and exact and self._any_task else np.nan


def rate_votes(votes: Comparisons, scores: pl.DataFrame, prompts: Mapping[str, str]) -> Rated:
    """A scores file may name a task as the votes do, by its prompt, or by its clip's path."""
    paths = models_and_tasks(filter(None, votes.clips))
    by_clip = bool(set(filter(None, votes.clips)).intersection(scores["clip"].unique()))

    def named(task: str, model: str, clip: str) -> tuple[list[str], str, str]:
        from_path = paths.get(clip, ("", task))[1]
        return [task, prompts.get(task, task), PROMPT_MARK.sub("", task), from_path], model, clip

    rated = np.full((2, len(votes)), np.nan)
    sides = (votes.first, votes.first_clip), (votes.second, votes.second_clip)
    for index, aspect in enumerate(votes.aspects):
        finder, rows = _Finder(scores, aspect, by_clip=by_clip), np.flatnonzero(votes.aspect == index)
        for side, (model, clip) in enumerate(sides):
            entry, example = group_rows(votes.task[rows], model[rows], clip[rows])
            values = [
                finder.find(*named(votes.tasks[votes.task[i]], votes.models[model[i]], votes.clips[clip[i]]))
                for i in rows[example]
            ]
            rated[side, rows] = np.array(values)[entry]
    return rated
