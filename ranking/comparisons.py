"""The one form in which votes and verdicts reach the mathematics."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Outcome(IntEnum):
    FIRST = 0
    SECOND = 1
    TIE = 2
    BOTH_GOOD = 3
    BOTH_BAD = 4
    UNANSWERED = 5  # A skip, refusal or unreadable reply: counted, and never fitted.


@dataclass(frozen=True)
class Comparisons:
    """One row per vote or verdict. The arrays index the tuples of names, which are sorted.

    `first` was on the left, or was shown first. A column that the data lacks has the one name "".
    """

    models: tuple[str, ...]
    tasks: tuple[str, ...]
    raters: tuple[str, ...]
    aspects: tuple[str, ...]
    clips: tuple[str, ...]
    first: Ints
    second: Ints
    outcome: Ints
    task: Ints
    rater: Ints
    aspect: Ints
    first_clip: Ints  # Tells apart the samples of one model on one task.
    second_clip: Ints
    cold_start: Mask
    both_orders: bool = False

    def __len__(self) -> int:
        return len(self.outcome)
