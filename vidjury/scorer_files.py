"""Scores files among the judges of `vidjury.compare`."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from accounts.errors import UserError
from catalog.files import scores as score_files
from catalog.files import votes as vote_files
from catalog.files.rated_votes import on_unit_scale, rate_votes
from catalog.files.sources import Source, read_bytes, source_name
from catalog.files.tables import known_titles, read_table
from ranking.accuracy import pair_accuracy
from ranking.aspect_accuracy import Rated
from ranking.aspects import measures_amount
from ranking.comparisons import Comparisons
from ranking.judges import JudgeResult
from ranking.reference import Reference
from ranking.scorers import ClipScores, assess_scorer, higher_wins


def readable_twice(source: Any) -> Source:
    if hasattr(source, "read"):
        copy = io.BytesIO(read_bytes(source, name := source_name(source)))
        copy.name = name
        return copy
    return list(source) if isinstance(source, Iterator) else source


def read_if_scores(source: Any, columns: Mapping[str, str]) -> tuple[pl.DataFrame, list[str]] | None:
    """For a source that is no table of verdicts. None unless its header is that of a table of scores."""
    rewind = getattr(source, "seek", lambda _: None)
    columns = {ours: theirs for ours, theirs in columns.items() if ours in score_files.FIELDS}
    try:
        rewind(0)
        table = read_table(source, score_files.FIELDS | {"mapped": tuple(known_titles({}, columns))})
    except UserError:
        return None
    pairs = {"model_a", "clip_a"} & table.find(vote_files.FIELDS, {}).keys()
    if "score" not in columns and (pairs or "score" not in table.find(score_files.FIELDS, {})):
        return None
    rewind(0)
    frame, notes = score_files.load_scores(source, columns=columns)
    frame, scaled = on_unit_scale(frame)
    scaling = (
        f"{table.name} has scores outside 0 to 1, so each aspect's lowest counts as 0 and its highest as 1."
    )
    return frame, notes + [scaling] * scaled


@dataclass(frozen=True)
class Scorer:
    name: str
    scores: pl.DataFrame
    prompts: Mapping[str, str]  # Of people's tasks.

    def assess(self, reference: Reference) -> JudgeResult:
        human = reference.human
        rated = rate_votes(human, self.scores, self.prompts)
        if np.isnan(rated).all():
            raise UserError(
                f"The scores of {self.name!r} fit no vote. Name clips as the votes do, such as the video "
                f"{human.clips[human.first_clip[0]] or 'MODEL/TASK.mp4'!r}, or the task "
                f"{human.tasks[human.task[0]]!r} with the model {human.models[human.first[0]]!r}, and any "
                f"aspect likewise."
            )
        named_alike = set(self.scores["task"].unique()) >= set(human.tasks) and not any(human.aspects)
        result = assess_scorer(self.name, reference, self._all() if named_alike else _as_voted(human, rated))
        known = ~np.isnan(rated[0] - rated[1])
        if not known.any():
            return result
        accuracy = pair_accuracy(
            human, replace(human, outcome=higher_wins(rated[0] - rated[1])).select(known)
        )
        return replace(
            result, accuracy=accuracy.overall, decisive_accuracy=accuracy.decisive, verdicts=len(self.scores)
        )

    def _all(self) -> ClipScores:
        names = self.scores["aspect"].unique().to_list()
        frame = self.scores.filter(
            pl.col("aspect").is_in([n for n in names if not measures_amount(n)] or names)
        )
        task, model, clip, aspect = (frame[name].to_list() for name in score_files.KEY)
        return ClipScores.combine(task, model, clip, aspect, frame["score"].to_numpy())


def _as_voted(human: Comparisons, rated: Rated) -> ClipScores:
    """The scores of the clips that people saw, under people's names for them."""
    columns = {
        "task": (human.tasks, np.tile(human.task, 2)),
        "model": (human.models, np.concatenate([human.first, human.second])),
        "clip": (human.clips, np.concatenate([human.first_clip, human.second_clip])),
        "aspect": (human.aspects, np.tile(human.aspect, 2)),
    }
    frame = pl.DataFrame({name: pl.Series(names).gather(codes) for name, (names, codes) in columns.items()})
    frame = frame.with_columns(score=rated.ravel()).drop_nans("score").unique(maintain_order=True)
    task, model, clip, aspect = (frame[name].to_list() for name in columns)
    return ClipScores.combine(task, model, clip, aspect, frame["score"].to_numpy())
