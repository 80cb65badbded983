"""How often the default 95% interval holds the same estimator's value on 5,000 simulated tasks.

python -m benchmarks.interval_coverage [--other-worlds]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ranking.correlation import ranks
from ranking.estimators import gather
from ranking.intervals import default_intervals
from ranking.methods import Method
from ranking.uncertainty import rank_ranges
from ranking.world import WorldSettings, make_world

TRUTH_TASKS = 5000
TARGETS = {10: (0.90, 1.0), 30: (0.93, 0.97), 150: (0.93, 0.97)}


@dataclass(frozen=True)
class Design:
    label: str
    settings: WorldSettings
    by_judges: bool = False
    rounds: int | None = None  # Of round robin in each task; all pairs if None.
    methods: tuple[Method, ...] = (Method.POOLED, Method.RAVEN)

    def collect(self, seed, tasks, levels=None):
        world = make_world(seed, replace(self.settings, tasks=tasks), levels)
        return world.levels, (world.verdicts if self.by_judges else world.votes)(seed, self.rounds)


REFERENCE = [
    Design(f"{models} models, {panel}", WorldSettings(models=models), by_judges=panel == "3 judges")
    for models in (20, 4, 2)
    for panel in ("3 judges", "5 people")
]
SIX = WorldSettings(models=6)
OTHER_WORLDS = [
    Design("6 models, 5 people", SIX, methods=(Method.POOLED, Method.FLAT, Method.RAVEN, Method.CONSENSUS)),
    Design("6 models, close (level SD 0.3)", replace(SIX, level_sd=0.3)),
    Design("6 models, many ties (η = 3)", replace(SIX, tie_weight=3)),
    Design("6 models, one careless person", replace(SIX, careless_annotators=1)),
    Design("20 models, 1 person, 2 rounds", WorldSettings(annotators=1), rounds=2, methods=(Method.POOLED,)),
    Design("50 models, 5 people, 4 rounds", WorldSettings(models=50), rounds=4, methods=(Method.POOLED,)),
]


def measure(design, worlds, replicates):
    """By method and tasks, the shares that hold: the true score, their own estimate, and the true rank."""
    held = {}
    for world in range(worlds):
        levels, votes = design.collect(world, TRUTH_TASKS)
        truths = {method: gather(votes, method).fit().scores for method in design.methods}
        for tasks in TARGETS:
            for replicate in range(replicates // worlds):
                _, votes = design.collect((tasks * 1000 + world) * 1000 + replicate, tasks, levels)
                for method, truth in truths.items():
                    fit = gather(votes, method).fit()
                    bounds = default_intervals(fit)
                    checks = [
                        (bounds.low, truth, bounds.high),
                        (bounds.low, fit.scores, bounds.high),
                        np.insert(rank_ranges(bounds.above), 1, ranks(truth), axis=0),
                    ]
                    shares = [((low <= value) & (value <= high)).mean() for low, value, high in checks]
                    held.setdefault((method, tasks), []).append(shares)
    return {key: np.mean(shares, axis=0) for key, shares in held.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=500)
    parser.add_argument("--worlds", type=int, default=10, help="sets of levels that share the replicates")
    parser.add_argument("--other-worlds", action="store_true", help="leave the reference world")
    options = parser.parse_args()
    designs = OTHER_WORLDS if options.other_worlds else REFERENCE
    print("| World | Method | 10 tasks (≥ 90%) | 30 (93–97%) | 150 (93–97%) | Own estimate | | Rank range |")
    print("| --- " * 8 + "|")
    with ProcessPoolExecutor(2) as pool:
        results = pool.map(partial(measure, worlds=options.worlds, replicates=options.replicates), designs)
        for design, held in zip(designs, results, strict=True):
            for method in design.methods:
                scores, own, ranked = np.array([held[method, tasks] for tasks in TARGETS]).T
                low, high = np.array(list(TARGETS.values())).T
                met = own.min() == 1 and ((low <= scores) & (scores <= high)).all()
                cells = [
                    design.label,
                    f"`{method}`",
                    *(f"{share:.1%}" for share in scores),
                    f"{own.min():.0%}",
                ]
                print(
                    "|",
                    " | ".join([*cells, "met" if met else "missed", f"{ranked.min():.1%}"]),
                    "|",
                    flush=True,
                )


if __name__ == "__main__":
    main()
