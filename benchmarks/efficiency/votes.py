"""The votes that `efficient` needs for the error of the paper's study."""

from collections.abc import Sequence

import numpy as np

from benchmarks.efficiency import common as c
from ranking.design.field import Field
from ranking.design.goal import Goal
from ranking.design.trials import efficient_study, oracle_of, task_by_task_study
from ranking.estimators import gather
from ranking.methods import Method
from ranking.world import WorldSettings, make_world

# As shares of the paper's votes.
ON_ALL, ON_OWN = np.array([0.05, 0.07, 0.1, 0.14, 0.2, 0.3]), np.array([0.35, 0.5, 0.67, 0.82, 1.0])
# The error falls as the cube root of the votes, so noise in it is tripled in the share: it takes many seeds.
ALL_SEEDS, OWN_SEEDS, OTHER_SEEDS = 60, 300, 12
DESIGNS = "efficient", "random"


def _trial(settings: WorldSettings, tasks: int, shares: np.ndarray, seed: int) -> dict[str, object]:
    """Errors on the first so many tasks: of the paper's study of 30, and of each design on all of them."""
    world, people = make_world(seed, settings), settings.annotators
    few, field = (Field.complete(count, settings.models) for count in (c.PAPER_TASKS, tasks))
    oracle = oracle_of(world.annotators, seed)
    paper = task_by_task_study(few, people, oracle, seed, adaptive=True)
    votes, sizes = paper.comparisons(few, thin=False), shares * len(paper)
    found: dict[str, object] = {"votes": len(paper)}
    for method in (Method.CONSENSUS, Method.POOLED):
        found[method] = world.error(gather(votes, method).fit().scores, slice(tasks))
    records = (
        efficient_study(field, people, oracle, seed, Goal(), round(sizes[-1])),
        c.random_pairs(field, people, oracle, seed, round(sizes[-1])),
    )
    for name, record in zip(DESIGNS, records, strict=True):
        found[name] = [world.error(fit.scores, slice(tasks)) for fit in c.fits(record, field, sizes)]
    return found


def _measure(settings: WorldSettings, tasks: int, shares: np.ndarray, seeds: int) -> dict[str, Sequence]:
    trials = c.over_seeds(seeds, _trial, settings, tasks, shares)
    return {name: [trial[name] for trial in trials] for name in trials[0]}


def _needed(found: dict[str, Sequence], design: str, method: str, shares: np.ndarray) -> tuple[float, float]:
    return c.with_error(
        lambda ours, paper: c.reached_at(shares, c.rms(ours), c.rms(paper)), found[design], found[method]
    )


def _reference(tasks: int, shares: np.ndarray, seeds: int, must: float, aim: float) -> None:
    found = _measure(WorldSettings(), tasks, shares, seeds)
    title = f"Share of the paper's {np.mean(found['votes']):,.0f} votes for its error on {tasks} tasks"
    header = [
        "Paper scored by",
        "Its error",
        "`efficient`",
        "Random pairs",
        f"Must {must:.0%}, aim {aim:.0%}",
    ]
    c.table(f"{title}, {seeds} seeds", header)
    for method in (Method.CONSENSUS, Method.POOLED):
        ours, random = (_needed(found, design, method, shares) for design in DESIGNS)
        judged = c.verdict(ours[0], must, aim) * (method is Method.CONSENSUS)
        c.row(f"`{method}`", c.rms(found[method]), c.share(*ours, shares), c.share(*random, shares), judged)
    rows = [[name, *c.rms(found[name]).tolist()] for name in DESIGNS]
    c.table("The error, by share of the paper's votes", ["", *(f"{x:.0%}" for x in shares)], rows)


def on_all_tasks() -> None:
    _reference(150, ON_ALL, ALL_SEEDS, 1 / 5, 1 / 10)


def on_own_tasks() -> None:
    _reference(c.PAPER_TASKS, ON_OWN, OWN_SEEDS, 2 / 3, 1 / 2)


def other_worlds() -> None:
    header = [
        "World",
        "Seeds",
        "Paper's votes",
        "All 150: `efficient`",
        "random",
        "Own 30: `efficient`",
        "random",
    ]
    c.table("Votes for the paper's error in other worlds", header)
    for name, settings in c.OTHER_WORLDS.items():
        on_all = ON_ALL * (3 if settings.task_sd < 1 else 1 + (settings.models < 10))
        seeds, cells = c.seeds_for(settings, OTHER_SEEDS), []
        for tasks, shares in ((settings.tasks, on_all), (c.PAPER_TASKS, ON_OWN)):
            found = _measure(settings, tasks, shares, seeds)
            cells += [
                c.share(*_needed(found, design, Method.CONSENSUS, shares), shares) for design in DESIGNS
            ]
        c.row(name, seeds, f"{np.mean(found['votes']):,.0f}", *cells)
