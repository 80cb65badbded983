"""Judges that score single clips, such as VideoScore, held to the same measures as those that compare."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ranking.accuracy import pair_accuracy
from ranking.comparisons import Comparisons, Floats, Ints, Outcome
from ranking.judges import JudgeResult
from ranking.keys import group_rows
from ranking.orderings import Ordering, correlate
from ranking.ratings import pair_choices
from ranking.reference import Reference


@dataclass(frozen=True)
class ClipScores:
    """One score from 0 to 1 for each clip. The arrays index the tuples of names."""

    tasks: tuple[str, ...]
    models: tuple[str, ...]
    clips: tuple[str, ...]
    task: Ints
    model: Ints
    clip: Ints
    value: Floats
    ratings: bool = False  # Whether the values are unscaled ratings, on which UVE's thresholds hold.

    @classmethod
    def combine(
        cls,
        task: Sequence[str],
        model: Sequence[str],
        clip: Sequence[str],
        dimension: Sequence[str],
        score: Floats,
        *,
        ratings: bool = False,
    ) -> "ClipScores":
        """Averages a clip's dimensions. Unless they are ratings, each is first scaled over all clips."""
        (tasks, t), (models, m), (clips, c), (dimensions, d) = map(_encode, (task, model, clip, dimension))
        low, high = np.full(len(dimensions), np.inf), np.full(len(dimensions), -np.inf)
        np.minimum.at(low, d, score)
        np.maximum.at(high, d, score)
        scaled = np.divide(score - low[d], (high - low)[d], out=np.full(len(d), 0.5), where=(high > low)[d])
        entry, row = group_rows(t, m, c)
        value = np.bincount(entry, score if ratings else scaled) / np.bincount(entry)
        return cls(tasks, models, clips, t[row], m[row], c[row], value, ratings)

    def on(self, tasks: Collection[str] | None) -> "ClipScores":
        if tasks is None:
            return self
        kept = np.array([name in tasks for name in self.tasks], dtype=bool)[self.task]
        return replace(
            self, **{name: getattr(self, name)[kept] for name in ("task", "model", "clip", "value")}
        )

    @cached_property
    def table(self) -> Floats:
        """(tasks, models): the mean over samples, NaN where there is no clip."""
        sums, counts = np.zeros((2, len(self.tasks), len(self.models)))
        np.add.at(sums, (self.task, self.model), self.value)
        np.add.at(counts, (self.task, self.model), 1)
        return np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)

    def ordering(self) -> Ordering:
        """Each model's mean over its clips."""
        counts = np.bincount(self.model, minlength=len(self.models))
        means = np.bincount(self.model, self.value, len(counts)) / np.maximum(counts, 1)
        influence = np.zeros((len(self.tasks), len(self.models)))
        np.add.at(influence, (self.task, self.model), (self.value - means[self.model]) / counts[self.model])
        tasks, models = np.unique(self.task), np.flatnonzero(counts)
        names = tuple(self.models[i] for i in models), tuple(self.tasks[i] for i in tasks)
        return Ordering(names[0], means[models], names[1], influence[np.ix_(tasks, models)])

    def comparisons(self, rater: str) -> Comparisons:
        """Every two models on every task, won by the higher score or, for ratings, by UVE's rule."""
        low, high = np.triu_indices(len(self.models), 1)
        gaps = self.table[:, low] - self.table[:, high]
        task, pair = np.nonzero(~np.isnan(gaps))
        blank, names = np.zeros_like(task), (self.models, self.tasks, (rater,), ("",), ("",))
        outcome = self._outcomes(self.table[task, low[pair]], self.table[task, high[pair]])
        columns = low[pair], high[pair], outcome, task, blank, blank, blank, blank
        return Comparisons(*names, *columns, cold_start=blank.astype(bool)).select(slice(None))

    def answers(self, asked: Comparisons) -> Comparisons:
        """Its answers to those of these questions whose two clips it scored."""
        first = self._of(asked, asked.first, asked.first_clip)
        second = self._of(asked, asked.second, asked.second_clip)
        return replace(asked, outcome=self._outcomes(first, second)).select(~np.isnan(first - second))

    def _outcomes(self, first: Floats, second: Floats) -> Ints:
        return pair_choices(first, second) if self.ratings else higher_wins(first - second)

    def _of(self, asked: Comparisons, model: Ints, clip: Ints) -> Floats:
        """By the clip's name where both sides use it, and otherwise by task and model."""
        exact, by_place = {}, {}
        for t, m, c, value in zip(self.task, self.model, self.clip, self.value, strict=True):
            exact[self.models[m], self.clips[c]] = value
            by_place[self.tasks[t], self.models[m]] = self.table[t, m]
        by_name = bool(set(filter(None, asked.clips)) & set(self.clips))
        entry, row = group_rows(asked.task, model, clip)
        values = [
            exact.get((asked.models[m], asked.clips[c]), np.nan)
            if by_name and asked.clips[c]
            else by_place.get((asked.tasks[t], asked.models[m]), np.nan)
            for t, m, c in zip(asked.task[row], model[row], clip[row], strict=True)
        ]
        return np.array(values, dtype=np.float64)[entry]


def assess_scorer(name: str, reference: Reference, scores: ClipScores) -> JudgeResult:
    """Its models' mean scores against people's ranking, on the tasks and models that they share."""
    human, scored = reference.human, scores.ordering()
    by_task = human.names_tasks and any(scored.tasks)
    shared = human.only(models=scored.models, tasks=scored.tasks if by_task else None)
    match = reference.match(shared, judges=False) if len(shared) else None
    together, tasks = None, match.tasks if match and by_task else None
    if match:
        people = Ordering.of_fit(match.models, match.tasks, match.human.fit)
        together = correlate(people, scores.on(tasks).ordering())
    answers = scores.answers(human)
    accuracy = pair_accuracy(human, answers) if len(answers) else None
    return JudgeResult(
        judge=name,
        srcc=together.srcc if together else None,
        krcc=together.krcc if together else None,
        accuracy=accuracy.overall if accuracy else None,
        decisive_accuracy=accuracy.decisive if accuracy else None,
        both_orders_accuracy=None,
        confident=None,
        first_share=None,
        models=len(together.models) if together else 0,
        tasks=len(tasks or ()),
        verdicts=len(scores.value),
        unanswered=0,
    )


def _encode(names: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    distinct = tuple(sorted(set(names)))
    index = {name: code for code, name in enumerate(distinct)}
    return distinct, np.array([index[name] for name in names], dtype=np.int64)


def higher_wins(gaps: Floats) -> Ints:
    return np.select([gaps > 1e-12, gaps < -1e-12], [Outcome.FIRST, Outcome.SECOND], Outcome.TIE).astype(
        np.int64
    )
