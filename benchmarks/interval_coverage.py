"""How often the default 95% interval holds the same estimator's value on 5,000 simulated tasks.

python -m benchmarks.interval_coverage
"""

import argparse
from dataclasses import replace

import numpy as np

from ranking.comparisons import Comparisons
from ranking.estimators import gather
from ranking.intervals import default_intervals
from ranking.methods import Method
from ranking.world import World, WorldSettings, make_world

TRUTH_TASKS = 5000
TARGETS = {10: (0.90, 1.0), 30: (0.93, 0.97), 150: (0.93, 0.97)}
METHODS = {
    "judges": (Method.POOLED, Method.RAVEN),
    "people": (Method.POOLED, Method.RAVEN, Method.CONSENSUS),
    "people, 4 rounds": (Method.POOLED,),
    "1 person, 2 rounds": (Method.POOLED,),
}


def collect(world: World, design: str, seed: int) -> Comparisons:
    if design == "judges":
        return world.verdicts(seed)
    return world.votes(seed, {"people": None, "people, 4 rounds": 4, "1 person, 2 rounds": 2}[design])


def measure(models: int, design: str, worlds: int, replicates: int) -> dict[tuple[Method, int], np.ndarray]:
    """For each method and number of tasks: the share of intervals that hold the truth, and their estimate."""
    settings = WorldSettings(models=models, annotators=1 if design.startswith("1 person") else 5)
    held: dict[tuple[Method, int], list[np.ndarray]] = {}
    for world_seed in range(worlds):
        large = make_world(world_seed, replace(settings, tasks=TRUTH_TASKS))
        votes = collect(large, design, world_seed)
        truths = {method: gather(votes, method).fit().scores for method in METHODS[design]}
        for tasks in TARGETS:
            for replicate in range(replicates // worlds):
                seed = (tasks * 1000 + world_seed) * 1000 + replicate
                votes = collect(make_world(seed, replace(settings, tasks=tasks), large.levels), design, seed)
                for method, truth in truths.items():
                    fit = gather(votes, method).fit()
                    bounds = default_intervals(fit)
                    values = np.array([truth, fit.scores])
                    inside = (bounds.low <= values) & (values <= bounds.high)
                    held.setdefault((method, tasks), []).append(inside.mean(axis=1))
    return {key: np.mean(shares, axis=0) for key, shares in held.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=500)
    parser.add_argument(
        "--worlds", type=int, default=10, help="sets of model levels that share the replicates"
    )
    parser.add_argument("--models", type=int, nargs="+", default=[20, 4, 2])
    parser.add_argument("--designs", nargs="+", choices=list(METHODS), default=["judges", "people"])
    options = parser.parse_args()
    print("| Models | Votes | Method | 10 tasks | 30 | 150 | Holds its estimate | ≥ 90%, 93–97%, 93–97% |")
    print("| --- " * 8 + "|")
    for models in options.models:
        for design in options.designs:
            held = measure(models, design, options.worlds, options.replicates)
            for method in METHODS[design]:
                shares = [held[method, tasks][0] for tasks in TARGETS]
                own = min(held[method, tasks][1] for tasks in TARGETS)
                met = own == 1 and all(
                    a <= x <= b for x, (a, b) in zip(shares, TARGETS.values(), strict=True)
                )
                cells = [models, design, f"`{method}`", *(f"{x:.1%}" for x in shares), f"{own:.0%}"]
                print("| " + " | ".join(map(str, [*cells, "met" if met else "missed"])) + " |", flush=True)


if __name__ == "__main__":
    main()
