"""What the choice of pairs alone is worth: `efficient` against random pairs, under the same fit."""

import numpy as np

from benchmarks.efficiency import common as c
from ranking.correlation import srcc
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.trials import efficient_study, oracle_of
from ranking.world import make_world

WITHIN_SEEDS, TOP_SEEDS = 10, 80  # The right top 3 is a yes or a no, which takes more seeds.
WITHIN, TOP = 1300 * 2 ** (np.arange(7) / 2), 375 * 2 ** np.arange(6.0)


def _shares(sizes: np.ndarray, ours: np.ndarray, random: np.ndarray) -> np.ndarray:
    """At each of random's sizes, the share of it that `efficient` needs. The arrays have a row for a seed."""
    losses = 1 - ours.mean(axis=0)
    return (
        np.array([c.reached_at(sizes[: len(losses)], losses, 1 - at) for at in random.mean(axis=0)]) / sizes
    )


def _report(title: str, sizes: np.ndarray, trials: list, judged: slice) -> None:
    ours, random = map(np.array, zip(*trials, strict=True))
    shares = (f"{x:.0%}" if 0 < x < np.inf else "–" for x in _shares(sizes, ours, random))
    rows = [
        ["efficient", *ours.mean(axis=0)],
        ["random", *random.mean(axis=0)],
        ["Share of random's votes", *shares],
    ]
    header = ["Votes", *(f"{n:,.0f}" for n in sizes)]
    c.table(f"{title}, {len(trials)} seeds", header, [r + ["–"] * (len(header) - len(r)) for r in rows])
    span = sizes[judged]

    def geometric_mean(*both: np.ndarray) -> float:
        """Where even the fewest votes tried were enough, those count."""
        return np.maximum(_shares(sizes, *both), sizes[0] / sizes)[judged].prod() ** (1 / len(span))

    mean, error = c.with_error(geometric_mean, ours, random)
    print(f"\nFrom {span[0]:,.0f} to {span[-1]:,.0f} random votes: {mean:.0%} ± {100 * error:.0f}", end=" ")
    print(f"(must 75%, aim 50%), {c.verdict(mean, 3 / 4, 1 / 2)}.", flush=True)


def _ranks_tasks(seed: int) -> list[list[float]]:
    field, world = Field.complete(c.PAPER_TASKS, 20), make_world(seed)
    oracle, size, truth = oracle_of(world.annotators, seed), round(WITHIN[-1]), world.skills[: c.PAPER_TASKS]
    records = (
        efficient_study(field, 5, oracle, seed, Goal(Aim.TASKS), size),
        c.random_pairs(field, 5, oracle, seed, size),
    )
    return [[srcc(fit.task_scores(), truth).mean() for fit in c.fits(r, field, WITHIN)] for r in records]


def within_tasks() -> None:
    trials = c.over_seeds(WITHIN_SEEDS, _ranks_tasks)
    _report("Per-task SRCC on 30 tasks, aim `tasks`", WITHIN, trials, slice(3, None))


def _finds_top(seed: int) -> list[list[bool]]:
    field, world = Field.complete(150, 20), make_world(seed)
    oracle, truth = oracle_of(world.annotators, seed), set(np.argsort(world.skills.mean(axis=0))[-3:])
    records = [
        (efficient_study(field, 5, oracle, seed, Goal(Aim.TOP), round(TOP[-2])), TOP[:-1]),
        (c.random_pairs(field, 5, oracle, seed, round(TOP[-1])), TOP),
    ]
    return [
        [set(np.argsort(fit.scores)[-3:]) == truth for fit in c.fits(record, field, sizes)]
        for record, sizes in records
    ]


def top_three() -> None:
    trials = c.over_seeds(TOP_SEEDS, _finds_top)
    _report("Chance of the right top 3 on 150 tasks, aim `top`", TOP, trials, slice(2, 5))
