"""Drops text-to-video tasks that are worded much like an earlier one."""

import itertools
import re

import numpy as np
from scipy.sparse import csr_array

from catalog.models import TaskType
from curation.findings import judge
from curation.models import Standing
from curation.orders import Order
from curation.step import Pool, Step

ALIKE = 0.6  # The Jaccard index of two prompts' words and pairs of words.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # Chinese and Japanese have no spaces.
ROWS_AT_ONCE = 256


def _terms(texts: list[str]) -> csr_array:
    numbers: dict[object, int] = {}
    rows, columns = [], []
    for row, text in enumerate(texts):
        words = WORD.findall(text.casefold()) or [text]
        for term in {*words, *itertools.pairwise(words)}:
            rows.append(row)
            columns.append(numbers.setdefault(term, len(numbers)))
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)))


def _established(order: Order, pool: Pool) -> list[tuple[str, str]]:
    """Skeletons are compared where there are any, since added detail hides a repeated idea."""
    standing = order.project.candidates.filter(standing__in=[Standing.OPEN, Standing.ACCEPTED], type="t2v")
    seen = standing.filter(findings__step="duplicates").values_list("name", "skeleton", "prompt")
    tasks = order.project.tasks.filter(hidden=False, type="t2v", brief__prompt__gt="")
    untouched = tasks.exclude(candidate__findings__step="duplicates").exclude(
        candidate__standing__in=[Standing.OPEN, Standing.DROPPED]
    )
    names = {each.name for each in pool}
    rows = [(name, skeleton or prompt) for name, skeleton, prompt in seen if name not in names]
    return rows + [(name, prompt) for name, prompt in untouched.values_list("name", "brief__prompt")]


def settle(order: Order, pool: Pool) -> None:
    if not pool:
        return
    rows = _established(order, pool)
    first = len(rows)
    rows += [(each.name, each.skeleton or each.prompt) for each in pool]
    terms = _terms([text for _, text in rows])
    sizes, kept = terms.sum(axis=1), np.arange(len(rows)) < first
    for start in range(first, len(rows), ROWS_AT_ONCE):
        for row, shared in enumerate((terms[start : start + ROWS_AT_ONCE] @ terms.T).toarray(), start):
            overlap = kept * shared / (sizes + sizes[row] - shared)
            nearest = int(overlap.argmax())
            kept[row] = overlap[nearest] < ALIKE
            reason = f"It shares {overlap[nearest]:.0%} of its wording with {rows[nearest][0]}."
            judge(pool[row - first], "duplicates", "", bool(kept[row]), "" if kept[row] else reason)


STEP = Step(
    "duplicates",
    "Near-duplicates",
    lambda each: each.type == TaskType.T2V and bool(each.prompt),
    settle=settle,
)
