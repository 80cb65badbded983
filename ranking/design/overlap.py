"""The random pairs that two annotators both get, from which α is computed.

They are set aside before any vote and never chosen for what they teach. Pairs so chosen are close ones,
on which people agree less than they do in general.
"""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Ints, Mask
from ranking.design.field import Field, Hand

SHARE = 0.1  # Of the pairs, and of each annotator's first votes.
FIRST_VOTES, LATER_SHARE = 300, 0.03  # By then α is settled well enough.
ENOUGH = 250  # Beyond this many pairs the smaller share is set aside, since one set aside is never chosen.
TOGETHER = 3  # Pairs from one lineup in a row.
READERS = 2


@dataclass(frozen=True)
class Overlap:
    pairs: Mask
    order: Ints  # The same pairs as flat indices, in the order in which they are dealt.

    def is_due(self, asked: Mask) -> bool:
        votes = int(np.count_nonzero(asked))
        due = SHARE * min(votes, FIRST_VOTES) + LATER_SHARE * max(0, votes - FIRST_VOTES)
        return bool(asked.ravel()[self.order].sum() <= due)

    def deal(self, asked: Mask, readers: Ints, most: int) -> Hand | None:
        """The first that this annotator has not had and that still lack a reader, or else the least read."""
        free = self.order[~asked.ravel()[self.order]]
        if not len(free):
            return None
        read = np.maximum(readers.ravel()[free], READERS - 1)
        lineup, low, high = np.unravel_index(free[read == read.min()][: min(most, TOGETHER)], asked.shape)
        same = lineup == lineup[0]
        return Hand(int(lineup[0]), list(zip(low[same].tolist(), high[same].tolist(), strict=True)), True)


def set_aside(field: Field, seed: int) -> Overlap:
    """A pair's lot stays the same when tasks or models are added after it."""
    lots = np.ones(field.pairs.shape)
    for high in range(1, field.n_models):
        lots[:, :high, high] = np.random.default_rng([seed, high]).random((len(lots), high))
    lots[~field.pairs] = np.inf
    share = np.clip(ENOUGH / max(1, field.pairs.sum()), LATER_SHARE, SHARE)
    pairs = field.pairs & (lots <= max(share, lots.min(initial=np.inf)))
    flat = np.flatnonzero(pairs)
    flat = flat[np.lexsort([lots.ravel()[flat], flat // field.n_models**2])]
    lineup = flat // field.n_models**2
    turn = (np.arange(len(flat)) - np.searchsorted(lineup, lineup)) // TOGETHER
    place = np.random.default_rng([seed, 0]).random(len(lots))
    return Overlap(pairs, flat[np.lexsort([place[lineup], turn])])
