"""Raw agreement, Fleiss' κ and Cohen's κ, with each unit in both orientations as for α."""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Outcome
from ranking.shares import number
from ranking.units import Answers

MAX_PAIRED = 150  # Cohen's κ is given among this many of the busiest annotators: 11,175 pairs.
UNITS_AT_ONCE = 10_000


@dataclass(frozen=True)
class AnnotatorPair:
    annotator: str
    other: str
    units: int
    raw_agreement: float
    kappa: float | None


def raw_agreement(counts: Floats) -> float:
    """How often two annotators of a unit give the same answer, averaged over units."""
    coders = counts.sum(axis=1)
    return float(((counts * (counts - 1)).sum(axis=1) / (coders * (coders - 1))).mean())


def fleiss_kappa(counts: Floats) -> Floats:
    """Every unit weighs the same, however many annotators it has."""
    ties = (counts[:, Outcome.TIE] / counts.sum(axis=1)).mean()
    return _kappa(raw_agreement(counts), ties, ties)


def cohen_kappas(answers: Answers, raters: tuple[str, ...]) -> list[AnnotatorPair]:
    """For each two named annotators who share a unit."""
    load = np.bincount(answers.rater, minlength=len(raters)) * np.array([bool(name) for name in raters])
    busiest = np.argsort(-load, kind="stable")[:MAX_PAIRED]
    paired = np.sort(busiest[load[busiest] > 0])
    place = np.full(len(raters), -1)
    place[paired] = np.arange(len(paired))
    shared, agreed, ties = np.zeros((3, len(paired), len(paired)))
    for start in range(0, len(answers.unit_row), UNITS_AT_ONCE):
        rows = np.arange(*np.searchsorted(answers.unit, [start, start + UNITS_AT_ONCE]))
        rows = rows[place[answers.rater[rows]] >= 0]
        chose = np.zeros((3, len(paired), min(UNITS_AT_ONCE, len(answers.unit_row))), np.float32)
        chose[answers.value[rows], place[answers.rater[rows]], answers.unit[rows] - start] = 1
        voted = chose.sum(axis=0)
        shared += voted @ voted.T
        agreed += (chose @ chose.mT).sum(axis=0)
        ties += chose[Outcome.TIE] @ voted.T
    agreed, ties = agreed / np.maximum(shared, 1), ties / np.maximum(shared, 1)
    kappas = _kappa(agreed, ties, ties.T)
    return [
        AnnotatorPair(
            raters[paired[i]], raters[paired[j]], int(shared[i, j]), float(agreed[i, j]), number(kappas[i, j])
        )
        for i, j in zip(*np.nonzero(np.triu(shared, 1)), strict=True)
    ]


def _kappa(observed: float | Floats, ties: Floats, other_ties: Floats) -> Floats:
    """In both orientations the two preferences are equally common, so the tie shares decide chance."""
    chance = ties * other_ties + (1 - ties) * (1 - other_ties) / 2
    return (observed - chance) / np.where(chance < 1, 1 - chance, np.nan)
