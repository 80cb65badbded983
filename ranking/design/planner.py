"""Precision against effort for each protocol, from small simulations with the real schedulers.

A score's variance is (spread between tasks² + noise) ÷ tasks. The noise that a protocol leaves on one task
does not depend on how many there are, so a few simulated tasks stand for any number.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

import numpy as np
from scipy.special import ndtri, stdtrit

from ranking.comparisons import Comparisons, Floats
from ranking.design.field import Field
from ranking.design.goal import Goal
from ranking.design.record import Record
from ranking.design.scenario import Scenario
from ranking.design.stopping import FINE_ENOUGH, SETTLED
from ranking.design.trials import adaptive_run, efficient_study, oracle_of, task_by_task_study
from ranking.elo import ELO_PER_UNIT
from ranking.errors import RankingError
from ranking.graph import linked_groups
from ranking.pooled import fit_pooled
from ranking.tally import Tally, tally_by_task
from ranking.uncertainty import LEVEL, MIN_TASKS, Z
from ranking.world import WorldSettings, make_world

CLIPS, DENSE_CLIPS = 500, 120  # In a simulation of a thin design, and of one that finishes each task.
MOST_RATERS = 5
MOST_MODELS = 24  # Noise depends on the answers for each model, so more are scaled from this many.
ANSWERS_PER_CLIP = 4
JUDGE_SD = 0.8
POINTS = 12


@dataclass(frozen=True)
class Spreads:
    """In the units of people's pooled fit. The defaults are the reference world's."""

    level_sd: float = 1.37
    task_sd: float = 1.66
    tie_weight: float = 0.5


@dataclass(frozen=True)
class Point:
    answers: int  # Votes, or calls.
    tasks: int
    precision: float  # ± Elo, on people's scale.


@dataclass(frozen=True)
class Curve:
    protocol: str
    judges: bool
    points: list[Point]
    end: Point  # Where the protocol stops by itself.


@dataclass(frozen=True)
class Noise:
    """What is left on one task after so many answers, as a power law through a measured point."""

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
    fit = fit_pooled(tally)
    seen = fit.scores.var(ddof=1)
    level_sd = math.sqrt(max(seen - np.diag(fit.covariance).mean(), seen / 4))
    return Spreads(
        round(max(level_sd, 0.05), 2), round(max(fit.task_sd, 0.05), 2), round(max(fit.tie_weight, 0.01), 2)
    )


def forecast(scenario: Scenario, spreads: Spreads) -> list[Curve]:
    s, pairs = scenario, math.comb(scenario.models, 2)
    models = min(s.models, MOST_MODELS)
    simulated = _simulate(models, min(s.annotators, MOST_RATERS), min(s.judges, MOST_RATERS), spreads)
    noise = {name: replace(one, answers=one.answers * s.models / models) for name, one in simulated.items()}
    between = spreads.task_sd**2 * (1 - 1 / s.models)

    def point(protocol: str, each: float, tasks: int) -> Point:
        few = tasks < MIN_TASKS  # Then the intervals hold for these tasks only.
        error = math.sqrt((between * (not few) + noise[protocol].after(each)) / tasks)
        reach = error * (Z if few else stdtrit(tasks - 1, (1 + LEVEL) / 2))
        return Point(round(each * tasks), tasks, float(ELO_PER_UNIT * reach))

    def task_by_task(protocol: str, judges: bool, each: float) -> Curve:
        counts = np.unique(np.geomspace(min(MIN_TASKS, s.tasks), s.tasks, POINTS).round())
        points = [point(protocol, each, int(tasks)) for tasks in counts]
        return Curve(protocol, judges, points, points[-1])

    def spread_out(protocol: str, judges: bool, most: int) -> Curve:
        floor, fine = between * (s.tasks >= MIN_TASKS), s.tasks * (FINE_ENOUGH / ELO_PER_UNIT / Z) ** 2
        fewest = min(s.models * (1 + judges), most)
        stop = np.clip(noise[protocol].answers_for(max(floor * (SETTLED**2 - 1), fine - floor)), fewest, most)
        sizes = np.unique(np.geomspace(fewest, min(3 * stop, most), POINTS))
        return Curve(
            protocol, judges, [point(protocol, x, s.tasks) for x in sizes], point(protocol, stop, s.tasks)
        )

    return [
        task_by_task("raven", False, noise["raven"].answers * s.annotators / min(s.annotators, MOST_RATERS)),
        task_by_task("all-pairs", False, pairs * s.annotators),
        spread_out("efficient", False, pairs * s.annotators),
        task_by_task("full", True, 2 * pairs * s.judges),
        spread_out("adaptive", True, 2 * pairs * s.judges),
    ]


@lru_cache(maxsize=64)
def _simulate(models: int, annotators: int, judges: int, spreads: Spreads) -> dict[str, Noise]:
    wide, narrow = (Field.complete(max(MIN_TASKS, clips // models), models) for clips in (CLIPS, DENSE_CLIPS))
    levels = spreads.level_sd * ndtri((np.arange(models) + 0.5) / models)
    # A pilot's spreads already hold its annotators' differences, so the simulated ones have none.
    settings = WorldSettings(models, wide.n_tasks, annotators, judges, annotator_sd=0, judge_sd=JUDGE_SD)
    settings = replace(settings, sharpness=1, task_sd=spreads.task_sd, tie_weight=spreads.tie_weight)
    world = make_world(0, settings, levels)
    people, jury = oracle_of(world.annotators, 0), oracle_of(world.judges, 0)

    def noise(field: Field, records: Sequence[Record], *, by_judges: bool = False) -> Noise:
        tallies = [record.tally(field, both_orders=by_judges) for record in records]
        rescale = by_judges or len(tallies) > 1
        left, of_scale = np.array([_noise(t, world.skills[: field.n_tasks], rescale) for t in tallies]).T
        x, y = np.log([len(record) / field.n_tasks for record in records]), np.log(left)
        power = np.clip(np.polyfit(x, y, 1)[0], -1.5, -0.7) if len(set(x)) > 2 else -1.0
        scale = np.log(of_scale + 1e-12).mean()
        return Noise(math.exp(x.mean()), math.exp(y.mean()), float(power), math.exp(scale))

    most = ANSWERS_PER_CLIP * wide.present.size
    votes = efficient_study(wide, annotators, people, 0, Goal(), most)
    rounds = adaptive_run(wide, np.ones(judges), jury, 0, Goal(precision=1e-6))
    verdicts = [next(rounds), *takewhile(lambda record: len(record) <= 2 * most, rounds)]
    return {
        "raven": noise(narrow, [task_by_task_study(narrow, annotators, people, 0, adaptive=True)]),
        "all-pairs": noise(narrow, [_first(world.votes(0), narrow)]),
        "efficient": noise(wide, [votes.select(slice(int(len(votes) * x))) for x in (0.25, 0.4, 0.65, 1)]),
        "full": noise(narrow, [_first(world.verdicts(0), narrow)], by_judges=True),
        "adaptive": noise(wide, verdicts[:: 1 + len(verdicts) // 5], by_judges=True),
    }


def _first(answers: Comparisons, field: Field) -> Record:
    record = Record(answers.rater, answers.task, answers.first, answers.second, answers.outcome)
    return record.select(record.lineup < field.n_tasks)


def _noise(tally: Tally, skills: Floats, rescale: bool) -> tuple[float, float]:
    """A fit to judges, or to few votes, has a scale of its own, which the true skills reveal."""
    fit = fit_pooled(tally)
    fitted = fit.task_scores()
    seen = ~np.isnan(fitted)
    # Fitted skills are posterior means, so the truth regressed on them gives the scale.
    scale = max(np.polyfit(fitted[seen], skills[seen], 1)[0], 0.1) if rescale else 1.0
    left = np.diag(fit.covariance).mean() * tally.n_cells - fit.task_sd**2 * (1 - 1 / tally.n_models)
    of_scale = 0.0 if fit.scale_error is None else (fit.scale_error**2).mean() * tally.n_cells
    return float(max(left, 1e-6) * scale**2), float(of_scale * scale**2)
