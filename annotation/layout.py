"""An `efficient` study as the mathematics sees it: what the leaderboard counts, in rows and columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Q, QuerySet

from annotation.left_out import left_out_of
from annotation.models import Assignment
from annotation.plans import Plan
from annotation.questions import CHECK_PHASES, OUTCOMES, standing
from catalog.names import merged_ids
from ranking.comparisons import Mask
from ranking.design import field as design
from ranking.design.goal import Aim, Goal


def steering_votes(plan: Plan) -> QuerySet[Assignment]:
    asked = standing(plan.study.assignments.filter(aspect=plan.aspects[0], annotator__excluded=False))
    return asked.exclude(phase__in=CHECK_PHASES)


@dataclass(frozen=True)
class Layout:
    """The study's lineups and models, numbered for the mathematics."""

    plan: Plan

    @cached_property
    def lineups(self) -> list[int]:
        return list(self.plan.contests)

    @cached_property
    def merged(self) -> dict[int, int]:
        return merged_ids(self.plan.study.project)

    @cached_property
    def counted(self) -> dict[tuple[int, int], int]:
        """By lineup and clip, the model that its votes count for. A clip that is gone may still count."""
        out = left_out_of(self.plan.study.project)
        return {
            (pk, clip): self.merged[model]
            for pk, contest in self.plan.contests.items()
            for clip, model in contest.row.clips
            if model in self.merged and not out.covers(contest.row.task_id, model, clip)
        }

    @cached_property
    def columns(self) -> dict[int, int]:
        """By the id of a model. One with no clip to show and no vote would only widen every interval."""
        models = {model for key, model in self.counted.items() if self.offers(*key)}
        if gone := set(self.counted.values()) - models:
            ids = [pk for pk, model in self.merged.items() if model in gone]
            on_gone = Q(left_model__in=ids) | Q(right_model__in=ids)
            votes = steering_votes(self.plan).filter(on_gone, vote__choice__in=OUTCOMES)
            for lineup, *clips in votes.values_list("lineup", "left_clip", "right_clip"):
                met = {self.counted.get((lineup, clip), 0) for clip in clips} - {0}
                models.update(met if len(met) == 2 else ())
        return {model: column for column, model in enumerate(sorted(models))}

    @cached_property
    def place(self) -> dict[tuple[int, int], tuple[int, int]]:
        """The row and column of each clip that counts."""
        rows = {pk: row for row, pk in enumerate(self.lineups)}
        return {
            (pk, clip): (rows[pk], self.columns[model])
            for (pk, clip), model in self.counted.items()
            if model in self.columns
        }

    @cached_property
    def clip_at(self) -> dict[tuple[int, int], int]:
        return {at: clip for (pk, clip), at in self.place.items() if self.offers(pk, clip)}

    @cached_property
    def field(self) -> design.Field:
        present = np.zeros((len(self.lineups), len(self.columns)), bool)
        present[tuple(np.array(list(self.clip_at), dtype=np.int64).reshape(-1, 2).T)] = True
        tasks = [contest.row.task_id for contest in self.plan.contests.values()]
        return design.Field(present, np.unique(tasks, return_inverse=True)[1])

    @property
    def goal(self) -> Goal:
        """A model that is aimed at and has left the study leaves the whole leaderboard as the aim."""
        study = self.plan.study
        model = self.columns.get(self.merged.get(study.aim_model_id or 0, 0))
        aim = Aim.LEADERBOARD if study.aim == Aim.MODEL and model is None else study.aim
        return Goal(aim, study.top, model, study.precision)

    def pair(self, lineup: int, left: int, right: int) -> tuple[int, int, int] | None:
        """The row and the two columns, unless a clip no longer counts, or the two models are merged."""
        first, second = self.place.get((lineup, left)), self.place.get((lineup, right))
        return (*first, second[1]) if first and second and first != second else None

    def offers(self, lineup: int, *clips: int) -> bool:
        return lineup in self.plan.live and self.plan.live[lineup].present.issuperset(clips)

    def marked(self, pairs: Iterable[tuple[int, int, int]]) -> Mask:
        """From lineup and clip ids. A pair with a clip that is gone does not stand for its successor."""
        places = [place for pair in pairs if self.offers(*pair) and (place := self.pair(*pair))]
        return self.field.marked(*np.array(places, dtype=np.int64).reshape(-1, 3).T)

    def hand(self, lineup: int, pairs: Sequence[Sequence[int]]) -> design.Hand:
        places = [place for left, right in pairs if (place := self.pair(lineup, left, right))]
        return design.Hand(places[0][0] if places else 0, [(min(p[1:]), max(p[1:])) for p in places])
