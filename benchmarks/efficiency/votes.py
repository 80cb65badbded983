"""The votes that `efficient` needs for the error of the paper's study."""

import numpy as np

from benchmarks.efficiency import common as c
from ranking.design.field import Field
from ranking.design.goal import Goal
from ranking.design.trials import efficient_study, oracle_of, task_by_task_study
from ranking.estimators import gather
from ranking.methods import Method
from ranking.world import WorldSettings, make_world

OWN = slice(c.PAPER_TASKS)
# As shares of the paper's votes.
ON_ALL, ON_OWN = np.array([0.05, 0.07, 0.1, 0.14, 0.2, 0.3]), np.array([0.2, 0.3, 0.4, 0.5, 0.67, 0.85])


def measure(settings: WorldSettings, on_all: np.ndarray, seeds: range = c.SEEDS) -> dict[str, np.ndarray]:
    found: dict[str, list] = {}
    for seed in seeds:
        world, people = make_world(seed, settings), settings.annotators
        oracle, few = oracle_of(world.annotators, seed), Field.complete(c.PAPER_TASKS, settings.models)
        paper = task_by_task_study(few, people, oracle, seed, adaptive=True)
        votes = paper.comparisons(few, thin=False)
        results: dict[str, object] = {"votes": len(paper)}
        for method in (Method.CONSENSUS, Method.POOLED):
            scores = gather(votes, method).fit().scores
            results |= {f"{method} all": world.error(scores), f"{method} own": world.error(scores, OWN)}
        scopes = ("all", Field.complete(settings.tasks, settings.models), on_all), ("own", few, ON_OWN)
        for scope, field, shares in scopes:
            sizes, tasks = shares * len(paper), slice(len(field.task))
            records = {
                "efficient": efficient_study(field, people, oracle, seed, Goal(), round(sizes[-1])),
                "random": c.random_pairs(field, people, oracle, seed, round(sizes[-1])),
            }
            for name, record in records.items():
                results[f"{name} {scope}"] = [
                    world.error(f.scores, tasks) for f in c.fits(record, field, sizes)
                ]
        for name, value in results.items():
            found.setdefault(name, []).append(value)
    return {name: c.rms(values) for name, values in found.items()}


def reference() -> None:
    found = measure(WorldSettings(), ON_ALL, range(20))
    claims = [
        ("Its error on all 150 tasks", "consensus", "all", ON_ALL, (1 / 5, 1 / 10)),
        ("Its error on its own 30 tasks", "consensus", "own", ON_OWN, (2 / 3, 1 / 2)),
        ("Its error on its own 30 tasks", "pooled", "own", ON_OWN, None),
    ]
    header = ["To reach", "Paper scored by", "That error", "`efficient`", "Random pairs", "Must, aim", ""]
    c.table(f"Votes, as a share of the paper's {found['votes']:,.0f}", header)
    for claim, method, scope, sizes, targets in claims:
        level = float(found[f"{method} {scope}"])
        ours, random = (
            c.reached_at(sizes, found[f"{name} {scope}"], level) for name in ("efficient", "random")
        )
        judged = (f"{targets[0]:.0%}, {targets[1]:.0%}", c.verdict(ours, *targets)) if targets else ("", "")
        c.row(claim, f"`{method}`", level, c.share(ours, sizes), c.share(random, sizes), *judged)
    for scope, sizes, title in (("all", ON_ALL, "all 150 tasks"), ("own", ON_OWN, "the paper's 30 tasks")):
        rows = [[name, *found[f"{name} {scope}"].tolist()] for name in ("efficient", "random")]
        c.table(f"Error on {title}, by share of the paper's votes", ["", *(f"{x:.0%}" for x in sizes)], rows)
    print(f"\nThe paper's votes scored by `pooled` err by {found['pooled all']:.3f} on all 150 tasks.")


def other_worlds() -> None:
    header = ["World", "Paper's votes", "All 150: `efficient`", "random", "Own 30: `efficient`", "random"]
    c.table("Votes for the paper's error in other worlds", header)
    for name, settings in c.OTHER_WORLDS.items():
        on_all = ON_ALL * (3 if settings.task_sd < 1 else 1 + (settings.models < 10))
        found = measure(settings, on_all)
        shares = [
            c.share(
                c.reached_at(sizes, found[f"{design} {scope}"], float(found[f"consensus {scope}"])), sizes
            )
            for scope, sizes in (("all", on_all), ("own", ON_OWN))
            for design in ("efficient", "random")
        ]
        c.row(name, f"{found['votes']:,.0f}", *shares)
