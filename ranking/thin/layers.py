"""The normal posterior of levels, skills and views, given a quadratic in each answered gap.

A sheet is one rater's answers on one task. Sheets touch each other only through their task's skills, and
tasks only through the levels, so one pass up and one down solve the whole system exactly.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ranking.blocks import make_blocks
from ranking.comparisons import Floats, Ints
from ranking.keys import group_rows
from ranking.tally import Tally


class Variances(NamedTuple):
    level: float
    task: float
    view: float


@dataclass(frozen=True)
class Solution:
    variances: Variances
    levels: Floats
    covariance: Floats  # Of the levels.
    # For each task.
    evidence: Floats  # (tasks, models, models): the information that its sheets give on its skills.
    follows: Floats  # How its skills move with the levels.
    pulls: Floats  # (tasks, models): its deviations, over their variance.
    # For each row of the tally.
    view_pulls: Floats  # (2, rows): the same for the rater's views of the low and the high model.
    gaps: Floats
    doubts: Floats  # The gaps' variances.
    # For each layer, the deviations' squared size over their variance, and their effective number.
    sizes: Floats
    freedoms: Floats


class Sheets:
    """The sheets' matrices lie in one flat array, grouped by size, so that few NumPy calls serve them all."""

    def __init__(self, tally: Tally, rater: Ints) -> None:
        sheet, example = group_rows(tally.cell, rater)
        self.shape = tally.n_cells, tally.n_models
        self.stacks: list[tuple[slice, slice, int]] = []  # Their views, their entries, and their size.
        self.sides, self.corners = np.empty((2, len(sheet)), np.int64), np.empty((4, len(sheet)), np.int64)
        skills, entries, views_at, entries_at = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], 0, 0
        for block in make_blocks(replace(tally, cell=sheet, n_cells=len(example))):
            size, own = block.models.shape[1], tally.cell[example[block.cells], None] * tally.n_models
            low, high = sides = np.array([block.low, block.high]) - block.slot  # Less the places of log η.
            self.sides[:, block.rows] = views_at + sides
            rows, columns = np.array([low, high, low, high]), np.array([low, high, high, low])
            self.corners[:, block.rows] = entries_at + rows * size + columns % size
            skills.append((own + block.models).ravel())
            entries.append(((own + block.models)[..., None] * tally.n_models + block.models[:, None]).ravel())
            ends = views_at + len(skills[-1]), entries_at + len(entries[-1])
            self.stacks.append((slice(views_at, ends[0]), slice(entries_at, ends[1]), size))
            views_at, entries_at = ends
        self.skills, self.entries = np.concatenate(skills), np.concatenate(entries)

    def solve(self, precision: Floats, force: Floats, variances: Variances) -> Solution:
        """Each row's log-likelihood is taken as force × gap − precision × gap² / 2."""
        (tasks, models), (level, task, view) = self.shape, variances
        information = _add(self.corners, np.outer([1, 1, -1, -1], precision), len(self.entries))
        forces = _add(self.sides, np.outer([1, -1], force), len(self.skills))
        sheets_follow = []
        for views, entries, size in self.stacks:
            own, pushed = information[entries].reshape(-1, size, size), forces[views].reshape(-1, size)
            sheets_follow.append(np.linalg.inv(np.eye(size) + view * own))
            own[:], pushed[:] = sheets_follow[-1] @ own, np.matvec(sheets_follow[-1], pushed)

        evidence = _add(self.entries, information, tasks * models**2).reshape(tasks, models, models)
        follows = np.linalg.inv(np.eye(models) + task * evidence).astype(np.float64, copy=False)
        on_levels = follows @ evidence
        pulls = np.matvec(follows, _add(self.skills, forces, tasks * models).reshape(tasks, models))
        known = on_levels.sum(axis=0)
        covariance = np.linalg.inv(known + np.eye(models) / level)
        levels = covariance @ pulls.sum(axis=0)
        pulls -= on_levels @ levels
        skill_covariance = task * follows + follows @ covariance @ follows

        means, spread = (levels + task * pulls).take(self.skills), skill_covariance.take(self.entries)
        for (views, entries, size), follow in zip(self.stacks, sheets_follow, strict=True):
            own, doubt = (flat[entries].reshape(-1, size, size) for flat in (information, spread))
            forces[views] -= np.matvec(own, means[views].reshape(-1, size)).ravel()
            doubt[:] = view * follow + follow @ doubt @ follow
        gaps, doubts = [1, -1] @ (means + view * forces)[self.sides], [1, 1, -1, -1] @ spread[self.corners]
        sizes = np.array([levels @ levels / level, task * np.vdot(pulls, pulls), view * forces @ forces])
        down_to = [0, np.vdot(known, covariance), np.vdot(evidence, skill_covariance), precision @ doubts]
        by_row = forces[self.sides], gaps, doubts
        return Solution(
            variances,
            levels,
            covariance,
            evidence,
            follows,
            pulls,
            *by_row,
            sizes,
            np.diff(np.array(down_to)),
        )


def _add(places: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(places.ravel(), values.ravel(), size).astype(np.float64, copy=False)
