"""What the choice of pairs alone is worth: `efficient` against random pairs, under the same fit."""

import numpy as np

from benchmarks.efficiency import common as c
from ranking.correlation import srcc
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.trials import efficient_study, oracle_of
from ranking.world import make_world

TOP_SEEDS = range(22)  # The right top 3 is a yes or a no, which takes more seeds.
WITHIN, TOP = 1300 * 2 ** (np.arange(7) / 2), 375 * 2 ** np.arange(6.0)


def _report(title: str, sizes: np.ndarray, chances: dict[str, np.ndarray], judged: slice) -> None:
    rows = [[name, *values.tolist()] for name, values in chances.items()]
    ours = 1 - chances["efficient"]
    shares = [
        c.reached_at(sizes[: len(ours)], ours, 1 - at) / n
        for n, at in zip(sizes, chances["random"], strict=True)
    ]
    rows.append(["Share of random's votes", *(f"{x:.0%}" if 0 < x < np.inf else "–" for x in shares)])
    c.table(
        title, ["Votes", *(f"{n:,.0f}" for n in sizes)], [r + ["–"] * (len(sizes) + 1 - len(r)) for r in rows]
    )
    mean, span = float(np.exp(np.mean(np.log(shares[judged])))), sizes[judged]
    print(f"\nFrom {span[0]:,.0f} to {span[-1]:,.0f} random votes: {mean:.0%} (must 75%, aim 50%), ", end="")
    print(f"{c.verdict(mean, 3 / 4, 1 / 2)}.", flush=True)


def within_tasks() -> None:
    field, found = Field.complete(c.PAPER_TASKS, 20), {"efficient": [], "random": []}
    for seed in c.SEEDS:
        world = make_world(seed)
        oracle, size = oracle_of(world.annotators, seed), round(WITHIN[-1])
        records = (
            efficient_study(field, 5, oracle, seed, Goal(Aim.TASKS), size),
            c.random_pairs(field, 5, oracle, seed, size),
        )
        for values, record in zip(found.values(), records, strict=True):
            truth = world.skills[: c.PAPER_TASKS]
            values.append([srcc(fit.task_scores(), truth).mean() for fit in c.fits(record, field, WITHIN)])
    means = {name: np.mean(values, axis=0) for name, values in found.items()}
    _report("Per-task SRCC on 30 tasks, aim `tasks`", WITHIN, means, slice(3, None))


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
    ours, random = (np.mean(found, axis=0) for found in zip(*map(_finds_top, TOP_SEEDS), strict=True))
    title = f"Chance of the right top 3 on 150 tasks, aim `top`, {len(TOP_SEEDS)} seeds"
    _report(title, TOP, {"efficient": ours, "random": random}, slice(2, 5))
