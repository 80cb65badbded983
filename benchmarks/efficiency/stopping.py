"""How often the 95% intervals hold the truth after a design has stopped itself."""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.efficiency import common as c
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.trials import adaptive_run, efficient_study, oracle_of
from ranking.elo import ELO_PER_UNIT
from ranking.intervals import default_intervals
from ranking.pooled import PooledFit, fit_pooled
from ranking.tally import tally_by_task
from ranking.world import WorldSettings, make_world

TRUTH_TASKS = 1000
SMALL = WorldSettings(models=6, tasks=40, annotators=3)
CASES = [
    ("People, default stop", WorldSettings(), Goal(), 30),
    ("People, ±100 Elo", WorldSettings(), Goal(precision=100), 40),
    ("People, ±100 Elo on the top 3", WorldSettings(), Goal(Aim.TOP, precision=100), 30),
    ("People, 6 models on 40 tasks", SMALL, Goal(), 100),
    ("Judges, default stop", WorldSettings(), Goal(), 20),
]


@cache
def scale(settings: WorldSettings, judges: bool, thin: bool) -> float:
    """The score of a unit of level when all pairs of very many tasks are asked."""
    world = make_world(1000, replace(settings, tasks=TRUTH_TASKS))
    answers = replace(world.verdicts(0) if judges else world.votes(0), thin=thin)
    return _slope(fit_pooled(tally_by_task(answers)).scores, world.skills.mean(axis=0))


def _slope(scores: np.ndarray, truth: np.ndarray) -> float:
    return float(scores @ truth / (truth @ truth))


def _trial(settings: WorldSettings, goal: Goal, judges: bool, seed: int) -> list[float]:
    world, field = make_world(seed, settings), Field.complete(settings.tasks, settings.models)
    if judges:
        *_, record = adaptive_run(field, np.ones(3), oracle_of(world.judges, seed), seed, goal)
    else:
        record = efficient_study(field, settings.annotators, oracle_of(world.annotators, seed), seed, goal)
    levels, tally = world.levels - world.levels.mean(), record.tally(field, both_orders=judges)
    truth, complete = (scale(settings, judges, thin) * levels for thin in (True, False))
    fit, mode = fit_pooled(tally), fit_pooled(replace(tally, thin=False))
    bounds = default_intervals(fit)
    reach = ELO_PER_UNIT * (bounds.high - bounds.low).mean() / 2
    held = [_held(fit, truth), _held(fit, complete), _held(mode, truth)]
    return [len(record), reach, _slope(fit.scores, truth), _slope(mode.scores, truth), *held]


def _held(fit: PooledFit, truth: np.ndarray) -> float:
    bounds = default_intervals(fit)
    return float(((bounds.low <= truth) & (truth <= bounds.high)).mean())


def coverage() -> None:
    header = ["Stop", "Seeds", "Answers", "± Elo", "Gaps ÷ truth", "Coverage", "≥ 93%"]
    header += ["Of a complete design's score", "Joint mode: gaps", "coverage"]
    c.table("Coverage after adaptive stopping", header)
    for name, settings, goal, seeds in CASES:
        trials = np.array([_trial(settings, goal, name.startswith("Judges"), seed) for seed in range(seeds)])
        answers, reach, slope, mode_slope, held, complete_held, mode_held = trials.mean(axis=0)
        covered = f"{held:.1%} ± {100 * trials[:, 4].std(ddof=1) / np.sqrt(seeds):.1f}"
        sizes = f"{answers:,.0f}", f"{reach:.0f}", f"{slope:.2f}"
        others = f"{complete_held:.1%}", f"{mode_slope:.2f}", f"{mode_held:.0%}"
        c.row(name, seeds, *sizes, covered, "met" if held >= 0.93 else "missed", *others)
