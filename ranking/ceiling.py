"""The human ceiling: how well people match each other, by the measures that judges are held to."""

from dataclasses import dataclass

import numpy as np

from ranking.accuracy import peer_accuracy
from ranking.reference import Reference

MOST_SINGLY = 8  # With more annotators than this, each has usually seen too little to rank alone.
HALVINGS = 8
SEED = 0


@dataclass(frozen=True)
class Split:
    annotators: tuple[str, ...]  # Held against the rest.
    srcc: float
    krcc: float


@dataclass(frozen=True)
class Ceiling:
    scheme: str  # "each" annotator against the rest, or random "halves" against each other.
    srcc: float | None  # The mean over the splits.
    krcc: float | None
    accuracy: float | None
    splits: tuple[Split, ...]


def human_ceiling(reference: Reference) -> Ceiling | None:
    """None unless the votes come from at least two named annotators."""
    human, finished = reference.human, reference.finished
    raters = len(human.raters)
    if sum(map(bool, human.raters)) < 2:
        return None
    singly, rng = raters <= MOST_SINGLY, np.random.default_rng(SEED)
    if singly:
        parts = [np.arange(raters) == rater for rater in range(raters)]
    else:
        parts = [rng.permutation(raters) < raters // 2 for _ in range(HALVINGS)]
    splits = []
    for part in parts:
        rest = ~part[human.rater]
        others = Reference(human.select(rest), reference.method, None if finished is None else finished[rest])
        held_out = human.select(~rest)
        if match := others.match(held_out, judges=False):
            rho, tau = match.values
            if rho is not None and tau is not None:
                splits.append(Split(held_out.raters, rho, tau))
    accuracy = peer_accuracy(human)
    return Ceiling(
        scheme="each" if singly else "halves",
        srcc=float(np.mean([split.srcc for split in splits])) if splits else None,
        krcc=float(np.mean([split.krcc for split in splits])) if splits else None,
        accuracy=accuracy.value if accuracy else None,
        splits=tuple(splits),
    )
