"""How much has been asked and answered about each model."""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Mask
from ranking.design.field import Field
from ranking.design.record import Record
from ranking.tally import Tally

FEWEST_PER_MODEL = 10  # Answers, below which an interval is too rough to stop on.
PATIENCE = 50  # Questions about a model, after which so few answers are no longer waited for.


@dataclass(frozen=True)
class Turnout:
    raters: int
    left: Floats  # (tasks, low, high): how often each pair can still be asked.
    looks: Floats  # (tasks, models): the answers.
    # The models that can be aimed at. One whose clips always fail, or that has hardly a rival, would
    # otherwise draw every question and put off the stop until no pair is left.
    counted: Mask

    @property
    def enough(self) -> bool:
        return bool(self.looks.sum(axis=0)[self.counted].min(initial=np.inf) >= FEWEST_PER_MODEL)


def turnout_of(field: Field, questions: Record, tally: Tally, raters: int, orders: int) -> Turnout:
    asked, left = np.zeros((2, field.n_tasks, field.n_models, field.n_models))
    low, high = np.sort([questions.first, questions.second], axis=0)
    np.add.at(asked, (field.task[questions.lineup], low, high), 1 / orders)
    np.add.at(left, field.task, raters * field.pairs)
    left, looks = np.maximum(left - asked, 0), np.zeros((field.n_tasks, field.n_models))
    for side in (tally.low, tally.high):
        np.add.at(looks, (tally.cell, side), tally.judged)
    tried, open_to = (each.sum(axis=(0, 1)) + each.sum(axis=(0, 2)) for each in (asked, left))
    counted = field.entered & ((looks.sum(axis=0) >= FEWEST_PER_MODEL) | (tried < PATIENCE) & (open_to > 0))
    return Turnout(raters, left, looks, counted if counted.sum() > 1 else field.entered)
