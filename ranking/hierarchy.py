"""The joint mode of the hierarchical Davidson model at a given task variance.

A model's skill on a task is its level plus variance × `pull`; written so, a variance of 0 is the flat
fit and needs no special case. Tasks touch each other only through the shared parameters (the levels,
then log η), so a Newton step eliminates each task's own and solves one small system.
"""

from dataclasses import dataclass

import numpy as np

from ranking.blocks import Block, likelihood
from ranking.comparisons import Floats, Ints
from ranking.errors import RankingError

PRIOR_SD = 4.0  # On each level and on log η: about 700 Elo, and the weight of a third of a vote.
MAX_STEP = 4.0
MAX_ITERATIONS = 200


@dataclass(frozen=True)
class Point:
    variance: float
    shared: Floats
    pulls: list[Floats]  # For each block, (cells, size).

    def skills(self, block: Block, pull: Floats) -> Floats:
        return self.shared[block.models] + self.variance * pull


@dataclass(frozen=True)
class Reduced:
    """What a block's tasks say about the shared parameters, once their own deviations are eliminated."""

    places: Ints  # (cells, size + 1): the shared parameters that each task touches.
    information: Floats
    gradient: Floats
    own_step: Floats  # The Newton step of the pulls if the shared parameters stayed.

    @property
    def coupling(self) -> Floats:
        """How far each pull falls as a shared parameter rises."""
        return self.information[:, :-1]

    def gather(self, matrix: Floats) -> Floats:
        return matrix[self.places[:, :, None], self.places[:, None, :]]

    def scatter(self, values: Floats, size: int) -> Floats:
        """The sum of the tasks' vectors or matrices, each in its place among all shared parameters."""
        if values.ndim == 2:
            return np.bincount(self.places.ravel(), values.ravel(), size).astype(np.float64)
        entries = self.places[:, :, None] * size + self.places[:, None, :]
        return (
            np.bincount(entries.ravel(), values.ravel(), size * size).reshape(size, size).astype(np.float64)
        )


@dataclass(frozen=True)
class Mode:
    point: Point
    reduced: list[Reduced]
    covariance: Floats  # The posterior covariance of the shared parameters.

    def task_spread(self) -> Floats:
        """The variance of the tasks' summed gradients, for each unit of task variance."""
        size = len(self.covariance)
        parts = (part.scatter(part.coupling.mT @ part.coupling, size) for part in self.reduced)
        return sum(parts, np.zeros((size, size)))

    def slope(self) -> tuple[Floats, list[Floats]]:
        """The derivatives of the shared parameters and of the deviations in log variance."""
        variance, size = self.point.variance, len(self.covariance)
        parts = list(zip(self.reduced, self.point.pulls, strict=True))
        force = sum(
            (part.scatter(np.vecmat(pull, part.coupling), size) for part, pull in parts), np.zeros(size)
        )
        shared = -variance * self.covariance @ force
        return shared, [
            variance * (pull - np.matvec(part.coupling, shared[part.places] + variance * _padded(pull)))
            for part, pull in parts
        ]


def find_mode(blocks: list[Block], point: Point, tolerance: float) -> Mode:
    """Damped Newton steps from `point`, until none moves a skill by more than the tolerance."""
    size = len(point.shared)
    loss, terms = _evaluate(blocks, point)
    for _ in range(MAX_ITERATIONS):
        reduced = [_reduce(*each, point) for each in zip(blocks, terms, point.pulls, strict=True)]
        information, gradient = np.eye(size) / PRIOR_SD**2, point.shared / PRIOR_SD**2
        for part in reduced:
            information += part.scatter(part.information, size)
            gradient += part.scatter(part.gradient, size)
        covariance = np.linalg.inv(information)
        step = covariance @ gradient
        own_steps = [part.own_step - np.matvec(part.coupling, step[part.places]) for part in reduced]
        length = max([np.abs(step).max(), *(point.variance * np.abs(own).max() for own in own_steps)])
        if length < tolerance:
            return Mode(_moved(point, step, own_steps, 1.0), reduced, covariance)

        share, ceiling = min(1.0, MAX_STEP / length), loss + 1e-10 * (1 + abs(loss))
        while True:
            trial = _moved(point, step, own_steps, share)
            loss, terms = _evaluate(blocks, trial)
            if not loss > ceiling:
                break
            share /= 2
        point = trial
    raise RankingError("The pooled fit did not converge.")


def _moved(point: Point, step: Floats, own_steps: list[Floats], share: float) -> Point:
    pulls = [pull - share * own for pull, own in zip(point.pulls, own_steps, strict=True)]
    return Point(point.variance, point.shared - share * step, pulls)


def _evaluate(blocks: list[Block], point: Point) -> tuple[float, list[tuple[Floats, Floats]]]:
    loss, terms = point.shared @ point.shared / (2 * PRIOR_SD**2), []
    for block, pull in zip(blocks, point.pulls, strict=True):
        losses, gradient, hessian = likelihood(block, _padded(point.skills(block, pull), point.shared[-1]))
        loss += losses.sum() + point.variance * np.vdot(pull, pull) / 2
        terms.append((gradient, hessian))
    return float(loss), terms


def _reduce(block: Block, terms: tuple[Floats, Floats], pull: Floats, point: Point) -> Reduced:
    (gradient, hessian), variance = terms, point.variance
    places = np.column_stack([block.models, np.full(len(pull), len(point.shared) - 1)])
    residual = gradient[:, :-1] + pull
    if variance == 0:
        return Reduced(places, hessian, gradient, residual)
    damping = np.linalg.inv(np.eye(pull.shape[1]) + variance * hessian[:, :-1, :-1])
    own_step, cross = np.matvec(damping, residual), hessian[:, -1, :-1]
    information = np.empty_like(hessian)
    information[:, :-1] = damping @ hessian[:, :-1]
    information[:, -1, :-1] = information[:, :-1, -1]
    information[:, -1, -1] = hessian[:, -1, -1] - variance * np.vecdot(cross, information[:, :-1, -1])
    tie_gradient = gradient[:, -1] - variance * np.vecdot(cross, own_step)
    return Reduced(places, information, np.column_stack([own_step - pull, tie_gradient]), own_step)


def _padded(values: Floats, last: float = 0.0) -> Floats:
    return np.column_stack([values, np.full(len(values), last)])
