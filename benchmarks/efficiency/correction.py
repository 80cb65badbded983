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
COVERAGE_SEEDS = range(80)
FAVOUR = 1.0


def paper_study(world: World, seed: int, tasks: int) -> Comparisons:
    field = Field.complete(tasks, len(world.models))
    record = task_by_task_study(field, 5, oracle_of(world.annotators, seed), seed, adaptive=True)
    return replace(record.comparisons(field), models=world.models, tasks=world.tasks[:tasks], thin=False)


def saving() -> float:
    """Gives the score of a unit of level under the paper's study, which is the truth's scale."""
    alone, corrected, slopes = [], [], []
    for seed in c.SEEDS:
        world = make_world(seed)
        votes, truth = paper_study(world, seed, 150), world.skills.mean(axis=0)
        parts = [votes.select(votes.task < size) for size in TASKS]
        found = [fit_pooled(tally_by_task(part)) for part in parts]
        alone.append([fit.uncertainty().margins().mean() for fit in found])
        slopes.append(found[-1].scores @ truth / (truth @ truth))
        juries = [make_world(seed, WorldSettings(judge_sd=sd)).verdicts(seed) for sd in JUDGES.values()]
        corrected.append([[correct(part, jury).corrected.reach for part in parts[:3]] for jury in juries])
    header = ["Judges", *(f"People on {size} tasks" for size in TASKS[:3]), "At 30: must 67%, aim 50%"]
    c.table("Votes for equal interval width, as a share of what people alone need", header)
    for name, widths in zip(JUDGES, np.mean(corrected, axis=0), strict=True):
        needed = [max(c.reached_at(TASKS, np.mean(alone, axis=0), width), TASKS[0]) for width in widths]
        shares = TASKS[:3] / needed
        c.row(name, *(f"{x:.0%}" for x in shares), c.verdict(shares[-1], 2 / 3, 1 / 2) * (name == "good"))
    return float(np.mean(slopes))


def correction() -> None:
    scale, held = saving(), []
    for seed in COVERAGE_SEEDS:
        world = make_world(seed)
        world.judges.views[:, :, 0] += FAVOUR
        found = correct(paper_study(world, seed, c.PAPER_TASKS), world.verdicts(seed))
        truth, margins = (
            scale * (world.levels - world.levels.mean()),
            found.corrected.uncertainty.margins()[0],
        )
        rescaled = found.judges * (truth[1:].std() / found.judges[1:].std())
        held.append([np.abs(scores - truth) <= margins for scores in (found.corrected.values, rescaled)])
    header = ["Scores", "All models", "The favoured one", "≥ 93%"]
    c.table(f"Coverage when every judge favours one model, {len(COVERAGE_SEEDS)} seeds", header)
    for name, shares in zip(
        ("Corrected", "The judges', with the same margins"), np.mean(held, axis=0), strict=True
    ):
        met = "met" if shares.mean() >= 0.93 else "missed"
        c.row(name, f"{shares.mean():.1%}", f"{shares[0]:.1%}", met * (name == "Corrected"))
