"""The table that agreement is computed from: one answer for each annotator and unit."""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Comparisons, Floats, Ints, Outcome
from ranking.keys import count_by, group_rows
from ranking.pairs import number_units, orient


@dataclass(frozen=True)
class Answers:
    """Only units that several annotators answered. `FIRST` means the model whose name sorts first."""

    unit: Ints
    rater: Ints
    value: Ints
    unit_row: Ints  # One of the comparisons' rows for each unit.
    repeats: int  # Votes folded into the same annotator's other vote on that unit.

    @property
    def counts(self) -> Floats:
        """(units, 3): how many annotators gave each answer."""
        return count_by(self.unit, self.value, len(self.unit_row), 3)


def collect_answers(comparisons: Comparisons) -> Answers:
    """Nobody may agree with themselves, so an annotator's repeats count once, as their net preference.

    Votes that name no annotator are taken to come from different people.
    """
    oriented, rows = orient(comparisons), np.flatnonzero(comparisons.answered)
    unit = number_units(comparisons, oriented)[0][rows]
    rater = comparisons.rater[rows]
    unnamed = (rater == 0) & (comparisons.raters[:1] == ("",)) & (not comparisons.both_orders)
    answer, example = group_rows(unit, rater, np.where(unnamed, rows, 0))
    counts = count_by(answer, oriented.three_way[rows], len(example), 3)
    lead = counts[:, Outcome.FIRST] - counts[:, Outcome.SECOND]
    value = np.select([lead > 0, lead < 0], [Outcome.FIRST, Outcome.SECOND], Outcome.TIE)
    shared = np.bincount(unit[example])[unit[example]] > 1
    kept = example[shared]
    number, first = group_rows(unit[kept])
    return Answers(number, rater[kept], value[shared], rows[kept][first], len(rows) - len(example))


def reliability_matrix(comparisons: Comparisons) -> tuple[list[str], list[list[str]]]:
    """A header and rows from which any package gives the same nominal α: each unit in both orientations.

    The first six columns name the unit, and each further one is an annotator.
    """
    answers = collect_answers(comparisons)
    coders: dict[str, int] = {}
    given: list[dict[int, int]] = [{} for _ in answers.unit_row]
    for unit, rater, value in zip(answers.unit, answers.rater, answers.value, strict=True):
        coder = comparisons.raters[rater] or f"(unnamed {len(given[unit]) + 1})"
        given[unit][coders.setdefault(coder, len(coders))] = value
    order = [coders[name] for name in sorted(coders)]
    c, rows = comparisons, []
    for row, values in zip(answers.unit_row, given, strict=True):
        sides = [(c.first[row], c.first_clip[row]), (c.second[row], c.second_clip[row])]
        for (a, b), labels in (
            (sorted(sides), ("model_a", "model_b", "tie")),
            (sorted(sides, reverse=True), ("model_b", "model_a", "tie")),
        ):
            names = [c.tasks[c.task[row]], c.aspects[c.aspect[row]], c.models[a[0]], c.models[b[0]]]
            cells = [labels[values[coder]] if coder in values else "" for coder in order]
            rows.append([*names, c.clips[a[1]], c.clips[b[1]], *cells])
    return ["task", "aspect", "model_a", "model_b", "clip_a", "clip_b", *sorted(coders)], rows
