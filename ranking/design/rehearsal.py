"""The noise that each protocol leaves on one task, from a small simulation with the real schedulers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

import numpy as np
from scipy.special import ndtri

from ranking.comparisons import Comparisons, Floats
from ranking.design.field import Field
from ranking.design.goal import Goal
from ranking.design.record import Record
from ranking.design.trials import adaptive_run, efficient_study, oracle_of, task_by_task_study
from ranking.errors import RankingError
from ranking.graph import linked_groups
from ranking.tally import tally_by_task
from ranking.thin.propagation import propagate
from ranking.thin.scale import complete_scale, scale_errors
from ranking.thin.sites import Habits
from ranking.uncertainty import MIN_TASKS
from ranking.world import WorldSettings, make_world

CLIPS, DENSE_CLIPS = 400, 120  # In a simulation of a thin design, and of one that finishes each task.
MOST_RATERS = 5
ANSWERS_PER_CLIP = 4
JUDGE_SD, FIRST_BONUS = 0.96, 0.8  # The reference world's, since a pilot says nothing of judges.


@dataclass(frozen=True)
class Spreads:
    """In the log odds of one annotator's vote. The defaults are the reference world's."""

    level_sd: float = 1.6
    task_sd: float = 1.92
    annotator_sd: float = 0.8
    tie_weight: float = 0.5


@dataclass(frozen=True)
class Noise:
    """Variances on one task, on the scale of the protocol's own leaderboard."""

    between: float  # Between tasks, which no number of answers takes away.
    # What is left besides after so many answers, as a power law through a measured point.
    answers: float
    variance: float
    power: float
    of_scale: float  # From doubt about the scale. It widens the intervals, and no stop waits for it.

    def after(self, answers: float) -> float:
        growth = answers / self.answers
        return self.variance * growth**self.power + self.of_scale / growth**1.5

    def answers_for(self, variance: float) -> float:
        return self.answers * (max(variance, 1e-9) / self.variance) ** (1 / self.power)


def spreads_of(pilot: Comparisons) -> Spreads:
    tally = tally_by_task(replace(pilot, thin=True))
    groups = linked_groups(tally)
    if not groups or len(np.unique((tally := tally.among(groups[0])).cell)) < MIN_TASKS:
        raise RankingError(f"A pilot needs votes on {MIN_TASKS} named tasks, to show how much tasks differ.")
    posterior = propagate(tally)
    found, models = posterior.solution, tally.n_models
    seen = found.levels.var(ddof=1)
    doubt = (np.trace(found.covariance) - found.covariance.sum() / models) / (models - 1)
    spreads = np.maximum(np.sqrt([max(seen - doubt, seen / 4), *found.variances[1:]]), 0.05)
    return Spreads(*np.append(spreads, max(math.exp(posterior.habits.log_tie[0]), 0.01)).round(2).tolist())


@lru_cache(maxsize=64)
def rehearse(models: int, annotators: int, judges: int, spreads: Spreads) -> dict[str, Noise]:
    wide, narrow = (Field.complete(max(MIN_TASKS, clips // models), models) for clips in (CLIPS, DENSE_CLIPS))
    levels = spreads.level_sd * ndtri((np.arange(models) + 0.5) / models)
    seats = min(annotators, MOST_RATERS), min(judges, MOST_RATERS)
    settings = WorldSettings(models, wide.n_tasks, *seats, sharpness=1, **vars(spreads))
    world = make_world(0, replace(settings, judge_sd=JUDGE_SD, judge_first_bonus=FIRST_BONUS), levels)
    people, jury = oracle_of(world.annotators, 0), oracle_of(world.judges, 0)
    most = ANSWERS_PER_CLIP * wide.present.size
    votes = efficient_study(wide, seats[0], people, 0, Goal(), most)
    rounds = adaptive_run(wide, np.ones(seats[1]), jury, 0, Goal(precision=1e-6))
    verdicts = [next(rounds), *takewhile(lambda record: len(record) <= 2 * most, rounds)]
    by_people = _Raters.of(levels, spreads, annotators, spreads.annotator_sd, judges=False)
    by_judges = _Raters.of(levels, spreads, judges, JUDGE_SD, judges=True)
    return {
        "raven": by_people.noise(narrow, [task_by_task_study(narrow, seats[0], people, 0, adaptive=True)]),
        "all-pairs": by_people.noise(narrow, [_first(world.votes(0), narrow)]),
        "efficient": by_people.noise(
            wide, [votes.select(slice(int(len(votes) * x))) for x in (0.25, 0.4, 0.65, 1)]
        ),
        "full": by_judges.noise(narrow, [_first(world.verdicts(0), narrow)]),
        "adaptive": by_judges.noise(wide, verdicts[:: 1 + len(verdicts) // 5]),
    }


@dataclass(frozen=True)
class _Raters:
    judges: bool
    count: int
    variances: tuple[float, float]  # Of skills and of views.
    ratio: float  # Their leaderboard's score for a unit of level.

    @classmethod
    def of(cls, levels: Floats, spreads: Spreads, count: int, view_sd: float, *, judges: bool) -> "_Raters":
        # One rater's view is part of the spread between tasks.
        task, view = spreads.task_sd**2, view_sd**2
        variances = (task, view) if count > 1 else (task + view, 0.0)
        habits = Habits(*np.outer([math.log(spreads.tie_weight), FIRST_BONUS * judges, 1], np.ones(count)))
        return cls(judges, count, variances, complete_scale(levels, variances, habits, judges=judges)[0])

    def noise(self, field: Field, records: Sequence[Record]) -> Noise:
        """So few tasks would misjudge the variances, so the fits are told them."""
        models, measured = field.n_models, []
        between = (self.variances[0] + self.variances[1] / self.count) * (1 - 1 / models)
        for record in records:
            posterior = propagate(record.tally(field, both_orders=self.judges), np.array(self.variances))
            doubt = posterior.solution.covariance
            left = field.n_tasks * (np.diag(doubt).mean() - doubt.mean()) - between
            measured.append([left, field.n_tasks * (scale_errors(posterior) ** 2).sum() / models])
        y, of_scale = np.log(self.ratio**2 * np.maximum(measured, 1e-6)).T
        x = np.log([len(record) / field.n_tasks for record in records])
        power = float(np.clip(np.polyfit(x, y, 1)[0], -1.5, -0.7)) if len(set(x)) > 2 else -1.0
        middle = np.exp([x.mean(), y.mean()]).tolist()
        return Noise(self.ratio**2 * between, middle[0], middle[1], power, math.exp(of_scale.mean()))


def _first(answers: Comparisons, field: Field) -> Record:
    record = Record(answers.rater, answers.task, answers.first, answers.second, answers.outcome)
    return record.select(record.lineup < field.n_tasks)
