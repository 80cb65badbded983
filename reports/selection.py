"""The votes of a study, or of some judges, on one slice of the tasks and one aspect."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from accounts.errors import UserError
from annotation.models import Study
from catalog.files.names import word_key
from catalog.files.rated_votes import fully_rated
from judging.models import Gives, Judge
from ranking.aspects import measures_amount
from ranking.comparisons import Comparisons, Mask
from ranking.errors import RankingError
from ranking.head_to_head import Records, records
from ranking.keys import group_rows
from ranking.leaderboard import leaderboard
from ranking.methods import Bootstrap, Method
from ranking.orderings import Ordering
from ranking.phrases import counted, listed
from ranking.scorers import ClipScores
from ranking.standings import Leaderboard
from reports.caveats import data_notes, judge_notes, study_notes
from reports.data import ProjectData
from reports.document import Cell, Link
from reports.memo import Value
from reports.options import Options
from reports.slicing import Slice, chosen_tasks, describe_slice, tag_slices, type_slices


@dataclass(frozen=True)
class Selection:
    data: ProjectData
    options: Options  # With the study or the judges, the method and the aspect filled in.
    study: Study | None
    judges: tuple[Judge, ...]
    aspects: tuple[str, ...]  # All that the source has.

    def but(self, **changes: Any) -> "Selection":
        return Selection(self.data, self.options.but(**changes), self.study, self.judges, self.aspects)

    def within(self, part: Slice) -> "Selection":
        return self.but(type=part.type or self.options.type, tag=(*self.options.tag, *part.tag))

    def computed(
        self, name: Hashable, make: Callable[[], Value], *more: str, also: Sequence[Judge] = ()
    ) -> Value:
        """Reused until this source or `also` changes. `more` are further options that matter."""
        key = name, self.options.only(("type", "tag", "aspect", *more))
        return self.data.computed(key, [*([self.study] if self.study else self.judges), *also], make)

    @cached_property
    def tasks(self) -> set[str] | None:
        return chosen_tasks(self.data.tasks, self.options)

    @cached_property
    def votes(self) -> Comparisons:
        return self.votes_on(None)

    def votes_on(self, tasks: Collection[str] | None) -> Comparisons:
        """Those of `votes` that are on these tasks, or that name none."""
        if self.study:
            return self._slice(self.data.of_study(self.study).votes, tasks)
        if len({(judge.gives, judge.both_orders) for judge in self.judges}) > 1:
            raise UserError(
                "Scores, verdicts in one order and verdicts in both orders cannot be ranked together."
            )
        parts = [self._slice(self._verdicts_of(judge), tasks) for judge in self.judges]
        return Comparisons.concat(parts) if len(parts) > 1 else parts[0]

    def _verdicts_of(self, judge: Judge) -> Comparisons:
        answers = self.data.of_judge(judge).answers
        if isinstance(answers, Comparisons):
            return answers
        return replace(self.scores_of(judge).comparisons(judge.name), aspects=(self.options.aspect,))

    def scores_of(self, judge: Judge) -> ClipScores:
        """On the chosen aspect if it is one of the scorer's dimensions, and otherwise their mean."""
        frame = self.data.of_judge(judge).answers
        assert isinstance(frame, pl.DataFrame)
        dimensions = frame["aspect"].unique().to_list()
        kept = _same_aspect(self.options.aspect, dimensions)
        if not (kept or (judge.rates and self.options.aspect)):  # One aspect's ratings never answer another.
            kept = [d for d in dimensions if not measures_amount(d)] or dimensions * (not judge.rates)
        frame = frame.filter(pl.col("aspect").is_in(kept))
        frame = fully_rated(frame) if judge.rates else frame
        task, model, clip, dimension = (frame[name].to_list() for name in ("task", "model", "clip", "aspect"))
        return ClipScores.combine(
            task, model, clip, dimension, frame["score"].to_numpy(), ratings=judge.rates
        ).on(self.tasks)

    def _slice(self, votes: Comparisons, among: Collection[str] | None) -> Comparisons:
        """A source with one question is taken to answer the chosen one, unless they are named differently."""
        wanted = self.options.aspect
        one = len(votes.aspects) == 1 and not (wanted and votes.aspects[0]) and not measures_amount(wanted)
        tasks = self.tasks
        if among is not None and votes.names_tasks:
            tasks = set(among) if tasks is None else tasks.intersection(among)
        return votes.only(tasks=tasks, aspects=None if one else _same_aspect(wanted, votes.aspects))

    @cached_property
    def finished(self) -> Mask | None:
        if not self.study or (done := self.data.of_study(self.study).finished) is None:
            return None
        votes = self.votes
        sheet, row = group_rows(votes.rater, votes.task)
        return np.array(
            [(votes.raters[votes.rater[i]], votes.tasks[votes.task[i]]) in done for i in row], bool
        )[sheet]

    @cached_property
    def board(self) -> Leaderboard:
        def rank() -> Leaderboard | RankingError:
            if not len(self.votes):
                return RankingError(f"There are no {self.noun}s from {self.description}.")
            method, bootstrap = self.options.method, self.options.bootstrap or Bootstrap.TASKS
            try:
                return leaderboard(
                    self.votes, method, bootstrap=bootstrap, judges=not self.study, finished=self.finished
                )
            except RankingError as error:
                return error

        if isinstance(board := self.computed("board", rank, "method", "bootstrap"), RankingError):
            raise RankingError(str(board))
        return board

    def boards(self, parts: Sequence[Slice]) -> Iterator[tuple[Slice, "Selection"]]:
        """The slices that can be ranked."""
        for part in parts:
            with suppress(RankingError):
                if (selection := self.within(part)).board:
                    yield part, selection

    @property
    def slices(self) -> list[tuple[Slice, "Selection"]]:
        known, among = self.data.tasks, self.board.tasks
        return list(self.boards([*type_slices(known, among), *tag_slices(known, among)]))

    @cached_property
    def records(self) -> tuple[tuple[str, ...], tuple[str, ...], Records]:
        """With the names of the tasks and of the models that they index."""
        return self.computed("records", lambda: (self.votes.tasks, self.votes.models, records(self.votes)))

    def among(
        self, tasks: Collection[str] | None, models: Collection[str] | None
    ) -> tuple[Comparisons, Mask | None]:
        """The votes within these names, and their part of `finished`."""
        if self.finished is None:
            return self.votes_on(tasks).only(models=models), None
        rows = self.votes.rows_within(tasks=tasks, models=models)
        return self.votes.select(rows), self.finished[rows]

    def ordering(
        self, tasks: tuple[str, ...] | None = None, models: tuple[str, ...] | None = None
    ) -> Ordering:
        """Bare scores, to correlate. A scorer's are its models' mean scores."""

        def fit() -> Ordering:
            if len(self.judges) == 1 and self.gives_scores:
                return self.scores_of(self.judges[0]).on(tasks).ordering()
            votes, finished = self.among(tasks, models)
            return Ordering.of_votes(votes, self.options.method, judges=not self.study, finished=finished)

        return self.computed(("ordering", tasks, models), fit, "method")

    @property
    def gives_scores(self) -> bool:
        return bool(self.judges) and all(judge.gives == Gives.SCORES for judge in self.judges)

    @property
    def is_fitted_thinly(self) -> bool:
        return self.votes.thin and self.options.method == Method.POOLED

    @property
    def noun(self) -> str:
        return "vote" if self.study else "verdict"

    @property
    def source(self) -> str:
        if self.study:
            return f"the study “{self.study.name}”"
        names = [judge.name for judge in self.judges]
        return f"the judge “{names[0]}”" if len(names) == 1 else f"{len(names)} judges ({listed(names, 4)})"

    @property
    def description(self) -> str:
        return self.source + (f", on {part}" if (part := describe_slice(self.options)) else "")

    @property
    def summary(self) -> str:
        return (
            f"From {counted(self.board.votes, self.noun)} of {self.description}. Method: {self.board.method}."
        )

    @property
    def choices(self) -> dict[str, Sequence[str]]:
        return {"aspect": self.aspects}

    @property
    def notes(self) -> list[str]:
        """What must be said wherever these votes are shown."""
        notes = data_notes(self.data, self.study) + study_notes(self.data, self.study)
        notes += judge_notes(self.data, self.judges)
        if len(self.aspects) > 1 and not self.gives_scores:
            shown = self.options.aspect or "the overall question"
            notes.append(
                f"The {self.noun}s answer {len(self.aspects)} questions. Only {shown} is shown here."
            )
        return notes

    def link(self, item: str, **changes: Any) -> Link:
        return Link(item, self.options.but(**changes))

    def model_cell(self, model: str) -> Cell:
        return Cell(model, link=self.link("model", model=model))

    def task_cell(self, task: str, **pair: str) -> Cell:
        return Cell(task, link=self.link("pairs", **{"model": "", "against": "", **pair}, task=task))


def _same_aspect(wanted: str, aspects: Sequence[str]) -> list[str]:
    return [aspect for aspect in aspects if word_key(aspect) == word_key(wanted)]
