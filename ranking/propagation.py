"""The pooled model by expectation propagation (Minka 2001), for votes spread thinly over tasks.

The joint mode takes each task's skills as known once fitted. With a few votes for each model and task
they are far from known, and the mode then understates both the spread between tasks and every gap.
Here each pair's likelihood is replaced by the quadratic that matches it over the gaps still plausible.
"""

import numpy as np

from ranking.blocks import Block, Slopes, assemble, pair_slopes
from ranking.comparisons import Floats
from ranking.errors import RankingError
from ranking.hierarchy import MAX_STEP, Mode, Point, Reduced, find_mode, moved, newton_step
from ranking.task_variance import deviation_sizes, estimate_variance

NODES, WEIGHTS = (column[:, None] for column in np.polynomial.hermite_e.hermegauss(9))
TOLERANCE = 5e-3  # About 1 Elo.
TIE_VARIANCE = 0.01  # Of log η between tasks, which thin votes cannot estimate.
PROBE = 0.4  # A step in the log of the variance, to see how sharply the votes settle it.
PRIOR_CURVATURE = 0.25  # About what the prior alone gives that logarithm.
MAX_ITERATIONS = 200
DAMPED_AFTER = 10


class Sites:
    """One block's quadratics, each given by its slopes at the point where it was matched."""

    def __init__(self, block: Block, parameters: Floats) -> None:
        self.block = block
        self.gap, self.log_tie = self._by_pair(parameters)
        self.slopes = pair_slopes(block, self.gap / 2, np.exp(self.log_tie))[1]

    def move_to(self, parameters: Floats) -> None:
        gap, log_tie = self._by_pair(parameters)
        by_gap, by_tie, old = gap - self.gap, log_tie - self.log_tie, self.slopes
        self.gap, self.log_tie = gap, log_tie
        self.slopes = old._replace(
            gap=old.gap + old.gap_gap * by_gap + old.gap_tie * by_tie,
            tie=old.tie + old.gap_tie * by_gap + old.tie_tie * by_tie,
        )

    def match(self, part: Reduced, variance: float, share: float) -> None:
        block, old = self.block, self.slopes
        own, pinned = np.einsum("ckk->ck", part.information).ravel(), part.information.ravel()
        doubt = 2 * variance - variance**2 * (own[block.low] + own[block.high] - 2 * pinned[block.upper])
        away = NODES * np.sqrt(doubt)
        norm, exact = pair_slopes(block, (self.gap + away) / 2, np.exp(self.log_tie))
        misfit = block.total * np.log(norm) - away * (block.margin / 2 + old.gap + old.gap_gap * away / 2)
        weights = WEIGHTS * np.exp(misfit.min(axis=0) - misfit)
        weights /= weights.sum(axis=0)

        def mean(values: Floats) -> Floats:
            return np.einsum("np,np->p", weights, values)

        shift, tie = mean(away), mean(exact.tie)
        spread = np.maximum(mean((away - shift) ** 2), doubt / 10)
        gap_gap = np.maximum(old.gap_gap + 1 / spread - 1 / doubt, 1e-9)
        gap_tie = mean((away - shift) * exact.tie) / spread
        tie_tie = mean(exact.tie_tie - (exact.tie - tie) ** 2) + gap_tie**2 * spread
        tie_tie = np.maximum(tie_tie, gap_tie**2 / np.maximum(gap_gap, mean(exact.gap_gap) / 2))
        new = old.gap - shift / spread, tie - gap_tie * shift, gap_gap, gap_tie, tie_tie
        self.slopes = Slopes(*(a + share * (b - a) for a, b in zip(old, new, strict=True)))

    def _by_pair(self, parameters: Floats) -> tuple[Floats, Floats]:
        flat = parameters.ravel()
        return flat[self.block.low] - flat[self.block.high], parameters[self.block.slot, -1]


def propagate(blocks: list[Block], shared: Floats) -> tuple[Mode, Floats]:
    """The posterior at the estimated variance, and how far one standard error of that moves the levels."""
    skills = np.arange(len(shared)) < len(shared) - 1
    start = Point(
        shared, np.where(skills, 2.0, TIE_VARIANCE), [np.zeros(block.places.shape) for block in blocks]
    )
    point = find_mode(blocks, start, 0.1).point
    sites = [
        Sites(block, point.parameters(block, pull)) for block, pull in zip(blocks, point.pulls, strict=True)
    ]

    def follow(point: Point) -> None:
        for site, pull in zip(sites, point.pulls, strict=True):
            site.move_to(point.parameters(site.block, pull))

    def solve(point: Point, tolerance: float) -> Mode:
        follow(point)
        for iteration in range(MAX_ITERATIONS):
            terms = [assemble(site.block, site.slopes) for site in sites]
            reduced, covariance, step, own_steps, length = newton_step(blocks, terms, point)
            point = moved(point, step, own_steps, MAX_STEP / max(length, MAX_STEP))
            if iteration and length < tolerance:
                return Mode(point, reduced, covariance)
            follow(point)
            for site, part in zip(sites, reduced, strict=True):
                site.match(part, point.variances[0], 1.0 if iteration < DAMPED_AFTER else 0.5)
        raise RankingError("The pooled fit did not converge.")

    mode = estimate_variance(solve, point, skills, TOLERANCE)
    probe = solve(mode.rescaled(skills, PROBE), TOLERANCE)
    before, after = (np.subtract(*deviation_sizes(each, skills)) / 2 for each in (mode, probe))
    curvature = max((before - after) / PROBE, PRIOR_CURVATURE)
    return mode, (probe.point.shared - mode.point.shared)[:-1] / (PROBE * np.sqrt(curvature))
