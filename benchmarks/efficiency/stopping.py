"""How often the 95% intervals hold the truth after a design has stopped itself."""

from dataclasses import replace

import numpy as np

from benchmarks.efficiency import common as c
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.trials import adaptive_run, efficient_study, oracle_of
from ranking.elo import ELO_PER_UNIT
from ranking.intervals import default_intervals
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.world import WorldSettings, make_world

TRUTH_CLIPS = 20_000
REFERENCE, SMALL = WorldSettings(), WorldSettings(models=6, tasks=40, annotators=3)
CASES = [
    ("People, default stop", REFERENCE, Goal(), 60),
    ("People, ±100 Elo", REFERENCE, Goal(precision=100), 150),
    ("People, ±100 Elo on the top 3", REFERENCE, Goal(Aim.TOP, precision=100), 60),
    ("People, 6 models on 40 tasks", SMALL, Goal(), 200),
    ("Judges, default stop", REFERENCE, Goal(), 80),
    ("Judges, ±60 Elo", REFERENCE, Goal(precision=60), 100),
    ("Judges, 6 models on 40 tasks", SMALL, Goal(), 200),
]


def _scale(settings: WorldSettings, judges: bool) -> float:
    """The default leaderboard's score for a unit of level, when all pairs of very many tasks are asked."""
    world = make_world(0, replace(settings, tasks=TRUTH_CLIPS // settings.models))
    answers = world.verdicts(0) if judges else world.votes(0)
    return _slope(fit_pooled(tally_by_task(answers)).scores, world.skills.mean(axis=0))


def _slope(scores: np.ndarray, truth: np.ndarray) -> float:
    return float(scores @ truth / (truth @ truth))


def _trial(settings: WorldSettings, goal: Goal, judges: bool, scale: float, seed: int) -> list[float]:
    world, field = make_world(seed, settings), Field.complete(settings.tasks, settings.models)
    if judges:
        *_, record = adaptive_run(field, np.ones(3), oracle_of(world.judges, seed), seed, goal)
    else:
        record = efficient_study(field, settings.annotators, oracle_of(world.annotators, seed), seed, goal)
    fit, truth = (
        fit_pooled(record.tally(field, both_orders=judges)),
        scale * (world.levels - world.levels.mean()),
    )
    bounds = default_intervals(fit)
    held = ((bounds.low <= truth) & (truth <= bounds.high)).mean()
    return [
        len(record),
        ELO_PER_UNIT * (bounds.high - bounds.low).mean() / 2,
        _slope(fit.scores, truth),
        held,
    ]


def _report(title: str, cases: list[tuple[str, WorldSettings, Goal, int]]) -> None:
    c.table(title, ["Stop", "Seeds", "Answers", "± Elo", "Gaps ÷ truth", "Coverage", "≥ 93%"])
    for name, settings, goal, seeds in cases:
        judges = name.startswith("Judges")
        trials = np.array(c.over_seeds(seeds, _trial, settings, goal, judges, _scale(settings, judges)))
        answers, reach, slope, held = trials.mean(axis=0)
        covered = f"{held:.1%} ± {100 * trials[:, 3].std(ddof=1) / np.sqrt(seeds):.1f}"
        sizes = f"{answers:,.0f}", f"{reach:.0f}", f"{slope:.2f}"
        c.row(name, seeds, *sizes, covered, "met" if held >= 0.93 else "missed")


def coverage() -> None:
    _report("Coverage after adaptive stopping", CASES)


def other_worlds() -> None:
    cases = [
        (f"{who}, {name}", replace(settings, tasks=50), Goal(), 30)
        for who, worlds in (("People", c.OTHER_WORLDS), ("Judges", c.JUDGE_WORLDS))
        for name, settings in worlds.items()
        if settings.models == REFERENCE.models
    ]
    _report("Coverage after the default stop in other worlds, on 50 tasks", cases)
