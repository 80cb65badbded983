"""The joint mode of the hierarchical Davidson model at given variances between tasks.

A task's parameters (its models' skills, then its log η) are the shared ones plus variance × `pull`.
Written so, variances of 0 are the flat fit and need no special case. Tasks touch each other only through
the shared parameters, so a Newton step eliminates each task's own and solves one small system.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ranking.blocks import Block, likelihood
from ranking.comparisons import Floats, Ints, Mask
from ranking.errors import RankingError

PRIOR_SD = 4.0  # On each level and on log η: about 700 Elo, and the weight of a third of a vote.
MAX_STEP = 4.0
MAX_ITERATIONS = 200


@dataclass(frozen=True)
class Point:
    shared: Floats  # The levels, then log η.
    variances: Floats  # Between tasks, of each shared parameter.
    pulls: list[Floats]  # For each block, (cells, size + 1).

    def parameters(self, block: Block, pull: Floats) -> Floats:
        return self.shared[block.places] + self.variances[block.places] * pull


@dataclass(frozen=True)
class Reduced:
    """What a block's tasks say about the shared parameters, once their own deviations are eliminated."""

    places: Ints
    information: Floats  # Also how far each pull falls as a shared parameter rises.
    gradient: Floats

    def gather(self, matrix: Floats) -> Floats:
        return matrix[self.places[:, :, None], self.places[:, None, :]]

    def add_to(self, total: Floats, values: Floats) -> None:
        """Add the tasks' vectors or matrices, each in its place among all shared parameters."""
        places = self.places
        if values.ndim == 3:
            places = places[:, :, None] * len(total) + places[:, None, :]
        np.add.at(total.reshape(-1), places.ravel(), values.ravel())


@dataclass(frozen=True)
class Mode:
    point: Point
    reduced: list[Reduced]
    covariance: Floats  # The posterior covariance of the shared parameters.

    def task_spread(self, variances: Floats) -> Floats:
        """The covariance of the summed gradient that deviations with these variances cause."""
        spread = np.zeros_like(self.covariance)
        for part in self.reduced:
            part.add_to(spread, part.information * variances[part.places][:, None, :] @ part.information)
        return spread

    def rescaled(self, which: Mask, jump: float) -> Point:
        """Where the mode moves, to first order, when the log of these variances rises by `jump`."""
        point, force = self.point, np.zeros(len(which))
        growth = [(point.variances * which)[part.places] * pull for part, pull in self.parts()]
        for part, grown in zip(self.reduced, growth, strict=True):
            part.add_to(force, np.matvec(part.information, grown))
        shift, variances = -self.covariance @ force, point.variances * np.exp(jump * which)
        pulls = []
        for (part, pull), grown in zip(self.parts(), growth, strict=True):
            resisted = np.matvec(part.information, shift[part.places] + grown)
            deviations = point.variances[part.places] * (pull - jump * resisted) + jump * grown
            pulls.append(deviations / variances[part.places])
        return Point(point.shared + jump * shift, variances, pulls)

    def parts(self) -> Iterator[tuple[Reduced, Floats]]:
        return zip(self.reduced, self.point.pulls, strict=True)


def find_mode(blocks: list[Block], point: Point, tolerance: float) -> Mode:
    """Damped Newton steps from `point`, until none moves a parameter by more than the tolerance."""
    loss, terms = _evaluate(blocks, point)
    for _ in range(MAX_ITERATIONS):
        reduced, covariance, step, own_steps, length = newton_step(blocks, terms, point)
        if length < tolerance:
            return Mode(moved(point, step, own_steps, 1.0), reduced, covariance)

        share, ceiling = min(1.0, MAX_STEP / length), loss + 1e-10 * (1 + abs(loss))
        while True:
            trial = moved(point, step, own_steps, share)
            loss, terms = _evaluate(blocks, trial)
            if not loss > ceiling:
                break
            share /= 2
        point = trial
    raise RankingError("The pooled fit did not converge.")


def newton_step(
    blocks: list[Block], terms: list[tuple[Floats, Floats]], point: Point
) -> tuple[list[Reduced], Floats, Floats, list[Floats], float]:
    """From gradients and Hessians: the two parts of a `Mode`, the steps for `moved`, and the longest."""
    reduced = [_reduce(*each, point) for each in zip(blocks, terms, point.pulls, strict=True)]
    information, gradient = np.eye(len(point.shared)) / PRIOR_SD**2, point.shared / PRIOR_SD**2
    for part in reduced:
        part.add_to(information, part.information)
        part.add_to(gradient, part.gradient)
    covariance = np.linalg.inv(information).astype(np.float64, copy=False)
    step = covariance @ gradient
    own_steps, length = [], np.abs(step).max()
    for part, pull in zip(reduced, point.pulls, strict=True):
        own_steps.append(part.gradient + pull - np.matvec(part.information, step[part.places]))
        length = max(length, np.abs(point.variances[part.places] * own_steps[-1]).max())
    return reduced, covariance, step, own_steps, length


def moved(point: Point, step: Floats, own_steps: list[Floats], share: float) -> Point:
    pulls = [pull - share * own for pull, own in zip(point.pulls, own_steps, strict=True)]
    return Point(point.shared - share * step, point.variances, pulls)


def _evaluate(blocks: list[Block], point: Point) -> tuple[float, list[tuple[Floats, Floats]]]:
    loss, terms = point.shared @ point.shared / (2 * PRIOR_SD**2), []
    for block, pull in zip(blocks, point.pulls, strict=True):
        losses, gradient, hessian = likelihood(block, point.parameters(block, pull))
        loss += losses.sum() + np.vdot(point.variances[block.places] * pull, pull) / 2
        terms.append((gradient, hessian))
    return float(loss), terms


def _reduce(block: Block, terms: tuple[Floats, Floats], pull: Floats, point: Point) -> Reduced:
    gradient, hessian = terms
    if not point.variances.any():
        return Reduced(block.places, hessian, gradient)
    damping = np.linalg.inv(np.eye(pull.shape[1]) + hessian * point.variances[block.places][:, None, :])
    return Reduced(block.places, damping @ hessian, np.matvec(damping, gradient + pull) - pull)
