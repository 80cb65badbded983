"""From the thin posterior to the Elo scale that the same raters would give on all pairs.

The posterior's own scale is that of one rater who answers once. A complete design's is narrower, because
it averages raters who differ and softens uncertain verdicts. By how much is found by simulating one.
"""

import math
from dataclasses import replace

import numpy as np

from ranking.blocks import Block, make_blocks
from ranking.comparisons import Floats
from ranking.hierarchy import Mode, Point, Reduced
from ranking.tally import tally_by_task
from ranking.task_variance import MAX_SD, estimate_variances, first_guess
from ranking.thin.layers import Solution
from ranking.thin.propagation import Posterior
from ranking.thin.sites import Habits, flattening, owner_of
from ranking.world import WorldSettings, make_world

SIMULATED_PAIRS = 8000  # They give the ratio to about 1%.
MOST_MODELS, MOST_RATERS = 30, 8  # The ratio hardly changes with more.


def on_complete_scale(posterior: Posterior, blocks: list[Block]) -> tuple[Mode, Floats]:
    """The posterior in the form of any pooled fit, and its `scale_errors`."""
    found, raters = posterior.solution, posterior.raters
    habits = Habits(*(each[owner_of(raters, posterior.members)] for each in posterior.habits))
    # At its ceiling a variance understates the deviations, as with judges that never contradict themselves.
    task, view = (
        variance * max(1, size / freedom) if math.isclose(variance, MAX_SD**2) else variance
        for variance, size, freedom in zip(
            found.variances[1:], found.sizes[1:], found.freedoms[1:], strict=True
        )
    )
    ratio, log_tie = complete_scale(found.levels, (task, view), habits, judges=raters.both_orders)
    # log η comes last. It is taken as known, so its rows touch nothing.
    on_levels = np.pad(found.follows @ found.evidence, [(0, 0), (0, 1), (0, 1)]) / ratio**2
    all_pulls = np.pad(found.pulls, [(0, 0), (0, 1)]) / ratio
    pulls = [all_pulls[block.cells[:, None], block.places] for block in blocks]
    reduced = [
        Reduced(b.places, on_levels[b.cells[:, None, None], b.places[..., None], b.places[:, None]], -pull)
        for b, pull in zip(blocks, pulls, strict=True)
    ]
    variances = np.append(np.full_like(found.levels, ratio**2 * posterior.task_variance), 0)
    covariance = np.eye(len(variances))
    covariance[:-1, :-1] = ratio**2 * found.covariance
    point = Point(np.append(ratio * found.levels, log_tie), variances, pulls)
    return Mode(point, reduced, covariance), ratio * scale_errors(posterior)


def scale_errors(posterior: Posterior) -> Floats:
    """Each row is how far an independent standard error of the variances moves the levels."""
    found, tie_weight = posterior.solution, math.exp(posterior.habits.log_tie.mean())

    def blur(solution: Solution) -> float:
        """Raters who differ more flatten their joint verdict, which offsets some of the move."""
        return math.sqrt(flattening(2 * solution.variances.view * (1 - 1 / posterior.panel), tie_weight))

    moves = [probe.levels * blur(found) / blur(probe) - found.levels for probe in posterior.probes]
    return posterior.reaches @ np.reshape(moves, (-1, len(found.levels)))


def complete_scale(
    levels: Floats, variances: tuple[float, float], habits: Habits, *, judges: bool
) -> tuple[float, float]:
    """A complete design's score for a unit of level, and its log η. `habits` has an entry for each rater.

    Models and raters are sorted, so that their names play no part.
    """
    (task_sd, view_sd), everyone = np.sqrt(variances), np.array(habits)
    models, panel = min(len(levels), MOST_MODELS), min(everyone.shape[1], MOST_RATERS)
    levels = np.quantile(levels, np.linspace(0, 1, models))
    levels += np.linspace(-1, 1, models) * max(0, 0.5 + task_sd / 2 - levels.std())  # A slope needs a spread.
    tasks = SIMULATED_PAIRS // math.comb(models, 2)
    settings = WorldSettings(models, tasks, panel, 0, task_sd=task_sd, annotator_sd=view_sd, sharpness=1)
    world, spaced = make_world(0, settings, levels), np.linspace(0, everyone.shape[1] - 1, panel).round()
    log_tie, bonus, sharpness = everyone[:, np.lexsort(everyone)[spaced.astype(np.int64)]]
    views, seen = world.annotators.views * sharpness[:, None, None], world.annotators.views.mean(axis=(0, 1))
    raters = replace(world.annotators, views=views, tie_weight=np.exp(log_tie), first_bonus=bonus)
    world = replace(world, annotators=raters, judges=raters)
    tally = tally_by_task(world.verdicts(0) if judges else world.votes(0)).as_votes()
    shared = estimate_variances(make_blocks(tally), first_guess(tally)).point.shared
    seen -= seen.mean()
    # A judge that is nearly always uncertain may leave the simulation no confident verdict.
    return max(float(shared[:-1] @ seen / (seen @ seen)), 0.01), float(shared[-1])
