"""Small sets of comparisons for the tests of the mathematics."""

import numpy as np
from hypothesis import strategies as st

from ranking.comparisons import Comparisons, Outcome

OUTCOMES = {
    ">": Outcome.FIRST,
    "<": Outcome.SECOND,
    "=": Outcome.TIE,
    "+": Outcome.BOTH_GOOD,
    "-": Outcome.BOTH_BAD,
    "?": Outcome.UNANSWERED,
}


def votes(*rows, both_orders=False):
    """Each row is "a>b [task [rater [aspect]]]", with one letter a model and a sign of OUTCOMES."""
    cells = [[*row.split(), "", "", ""] for row in rows]
    return Comparisons.from_names(
        [cell[0][0] for cell in cells],
        [cell[0][2] for cell in cells],
        [OUTCOMES[cell[0][1]] for cell in cells],
        task=[cell[1] for cell in cells],
        rater=[cell[2] for cell in cells],
        aspect=[cell[3] for cell in cells],
        both_orders=both_orders,
    )


def swapped(row):
    return row[2] + {">": "<", "<": ">"}.get(row[1], row[1]) + row[0] + row[3:]


@st.composite
def vote_rows(draw, both_orders=False):
    """Rows for `votes`: from three to hundreds, lopsided or even, with any share of ties."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    models, tasks, raters = draw(st.integers(2, 7)), draw(st.sampled_from([1, 3, 8])), draw(st.integers(1, 3))
    chances, rows = rng.dirichlet([1, 1, 0.5, 0.1]), []
    for _ in range(draw(st.sampled_from([3, 20, 300]))):
        a, b = (chr(ord("a") + index) for index in sorted(rng.choice(models, 2, replace=False)))
        place = f" t{rng.integers(tasks)} r{rng.integers(raters)}"
        signs = rng.choice(list("><=?"), 2, p=chances)
        rows.append(f"{a}{signs[0]}{b}{place}")
        if both_orders:
            rows.append(swapped(f"{a}{signs[1]}{b}{place}"))
    return [*rows, "a>b sure r0", "b<a sure r0"]


def as_rows(comparisons):
    """The rows of a votes file."""
    c, winners = comparisons, ("model_a", "model_b", "tie", "both_good", "both_bad", "unanswered")
    return [
        {"task": c.tasks[t], "annotator": c.raters[r], "model_a": c.models[a], "model_b": c.models[b]}
        | {"winner": winners[outcome]}
        for t, r, a, b, outcome in zip(c.task, c.rater, c.first, c.second, c.outcome, strict=True)
    ]
