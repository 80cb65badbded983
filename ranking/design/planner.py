"""Precision against effort for each protocol, from small simulations with the real schedulers.

A score's variance is (spread between tasks² + noise) ÷ tasks. The noise that a protocol leaves on one task
does not depend on how many there are, so a few simulated tasks stand for any number.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from ranking.design.rehearsal import MOST_RATERS, Spreads, rehearse
from ranking.design.scenario import Scenario
from ranking.design.stopping import FINE_ENOUGH, SETTLED
from ranking.elo import ELO_PER_UNIT
from ranking.uncertainty import LEVEL, MIN_TASKS, Z

MOST_MODELS = 24  # Noise depends on the answers for each model, so more are scaled from this many.
POINTS = 12


@dataclass(frozen=True)
class Point:
    answers: int  # Votes, or calls.
    tasks: int
    precision: float  # ± Elo, on the scale of the protocol's own leaderboard.


@dataclass(frozen=True)
class Curve:
    protocol: str
    judges: bool
    points: list[Point]
    end: Point  # Where the protocol stops by itself.

    def answers_for(self, precision: float) -> int | None:
        """Read off between the points. None where the curve does not pass that precision."""
        answers, precisions = np.log([(point.answers, point.precision) for point in self.points[::-1]]).T
        if not precisions[0] <= math.log(precision) <= precisions[-1]:
            return None
        return round(math.exp(np.interp(math.log(precision), precisions, answers)))


def forecast(scenario: Scenario, spreads: Spreads) -> list[Curve]:
    s, pairs = scenario, math.comb(scenario.models, 2)
    models = min(s.models, MOST_MODELS)
    simulated = rehearse(models, s.annotators, s.judges, spreads)
    noise = {name: replace(one, answers=one.answers * s.models / models) for name, one in simulated.items()}

    def point(protocol: str, each: float, tasks: int) -> Point:
        few = tasks < MIN_TASKS  # Then the intervals hold for these tasks only.
        error = math.sqrt((noise[protocol].between * (not few) + noise[protocol].after(each)) / tasks)
        reach = error * (Z if few else stdtrit(tasks - 1, (1 + LEVEL) / 2))
        return Point(round(each * tasks), tasks, float(ELO_PER_UNIT * reach))

    def task_by_task(protocol: str, judges: bool, each: float) -> Curve:
        counts = np.unique(np.geomspace(min(MIN_TASKS, s.tasks), s.tasks, POINTS).round())
        points = [point(protocol, each, int(tasks)) for tasks in counts]
        return Curve(protocol, judges, points, points[-1])

    def spread_out(protocol: str, judges: bool, most: int) -> Curve:
        own, fine = noise[protocol], s.tasks * (FINE_ENOUGH / ELO_PER_UNIT / Z) ** 2
        complete = noise["full" if judges else "all-pairs"].after(most)
        enough = (
            max(SETTLED**2 * (own.between + complete), fine) - own.between if s.tasks >= MIN_TASKS else fine
        )
        fewest = min(s.models * (1 + judges) / 2, most)  # Each clip is seen once.
        stop = np.clip(own.answers_for(enough), fewest, most)
        sizes = np.unique(np.geomspace(fewest, min(3 * stop, most), POINTS))
        return Curve(
            protocol, judges, [point(protocol, x, s.tasks) for x in sizes], point(protocol, stop, s.tasks)
        )

    return [
        task_by_task("raven", False, noise["raven"].answers * s.annotators / min(s.annotators, MOST_RATERS)),
        task_by_task("all-pairs", False, pairs * s.annotators),
        spread_out("efficient", False, pairs * s.annotators),
        task_by_task("full", True, 2 * pairs * s.judges),
        spread_out("adaptive", True, 2 * pairs * s.judges),
    ]
