"""The leaderboard corrected by people: the votes that it saves, and its coverage under biased judges."""

from dataclasses import replace

import numpy as np

from benchmarks.efficiency import common as c
from ranking.comparisons import Comparisons
from ranking.design.correction import correct
from ranking.design.field import Field
from ranking.design.trials import oracle_of, task_by_task_study
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.world import World, WorldSettings, make_world

TASKS = np.array([10, 20, 30, 45, 67, 100, 150])
JUDGES = {"good": 0.6, "noisy": 2.0, "useless": 20.0}  # The spread of a judge's view around the truth.
SEEDS, COVERAGE_SEEDS = 10, 100
FAVOUR = 1.0


def paper_study(world: World, seed: int, tasks: int) -> Comparisons:
    field = Field.complete(tasks, len(world.models))
    record = task_by_task_study(field, 5, oracle_of(world.annotators, seed), seed, adaptive=True)
    return replace(record.comparisons(field), models=world.models, tasks=world.tasks[:tasks], thin=False)


def _widths(seed: int) -> tuple[list[float], list[list[float]]]:
    votes = paper_study(make_world(seed), seed, 150)
    parts = [votes.select(votes.task < size) for size in TASKS]
    alone = [fit_pooled(tally_by_task(part)).uncertainty().margins().mean() for part in parts]
    juries = [make_world(seed, WorldSettings(judge_sd=sd)).verdicts(seed) for sd in JUDGES.values()]
    return alone, [[correct(part, jury).corrected.reach for part in parts[:3]] for jury in juries]


def saving() -> None:
    alone, corrected = zip(*c.over_seeds(SEEDS, _widths), strict=True)
    header = ["Judges", *(f"People on {size} tasks" for size in TASKS[:3]), "At 30: must 67%, aim 50%"]
    c.table("Votes for equal interval width, as a share of what people alone need", header)
    for name, widths in zip(JUDGES, np.mean(corrected, axis=0), strict=True):
        needed = [max(c.reached_at(TASKS, np.mean(alone, axis=0), width), TASKS[0]) for width in widths]
        shares = TASKS[:3] / needed
        c.row(name, *(f"{x:.0%}" for x in shares), c.verdict(shares[-1], 2 / 3, 1 / 2) * (name == "good"))


def _favoured(seed: int) -> np.ndarray:
    world = make_world(seed)
    world.judges.views[:, :, 0] += FAVOUR
    found = correct(paper_study(world, seed, c.PAPER_TASKS), world.verdicts(seed))
    truths = world.levels - world.levels.mean(), world.skills[: c.PAPER_TASKS].mean(axis=0)
    scores = found.people.values, found.corrected.values, found.judges
    return np.array([*truths, *scores, found.corrected.uncertainty.margins()[0]])


def coverage() -> None:
    levels, sampled, people, corrected, judges, margins = np.stack(c.over_seeds(COVERAGE_SEEDS, _favoured), 1)
    truth = levels * np.vdot(people, sampled) / np.vdot(sampled, sampled)  # On the scale of people's own fit.
    judges *= truth[:, 1:].std() / judges[:, 1:].std()
    header = ["Scores", "All models", "The favoured one", "≥ 93%"]
    c.table(f"Coverage when every judge favours one model, {COVERAGE_SEEDS} seeds", header)
    for name, scores in {"Corrected": corrected, "The judges', with the same margins": judges}.items():
        held = np.abs(scores - truth) <= margins
        met = "met" if held.mean() >= 0.93 else "missed"
        c.row(name, f"{held.mean():.1%}", f"{held[:, 0].mean():.1%}", met * (name == "Corrected"))
