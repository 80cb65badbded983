"""Grouping rows by integer columns."""

import numpy as np

from ranking.comparisons import Floats, Ints


def group_rows(*columns: Ints) -> tuple[Ints, Ints]:
    """Number the distinct rows in sorted order. Gives each row's number, and one row for each number."""
    key, span = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if size == 1:
            continue
        if _fits_a_table(span, key) and not _fits_a_table(span * size, key) and _follows(column, key, span):
            continue  # As a clip follows from its task and model. Leaving it out spares a sort.
        if span * size >= 2**62:
            key, span = _renumber(key, span)
        key *= size
        key += column
        span *= size
    key, count = _renumber(key, span)
    example = np.empty(count, np.int64)
    example[key] = np.arange(len(key))
    return key, example


def count_by(group: Ints, category: Ints, groups: int, categories: int) -> Floats:
    """How many rows of each group fall in each category."""
    counts = np.bincount(group * categories + category, minlength=groups * categories)
    return counts.reshape(groups, categories).astype(np.float64)


def sum_by(group: Ints, values: Floats, groups: int) -> Floats:
    """The column sums of `values` within each group."""
    return np.stack([np.bincount(group, column, groups) for column in values.T], axis=1, dtype=np.float64)


def _fits_a_table(span: int, key: Ints) -> bool:
    return span <= 8 * len(key) + 1024


def _follows(column: Ints, key: Ints, span: int) -> bool:
    """Whether rows with equal keys are equal in this column too."""
    values = np.empty(span, column.dtype)
    values[key] = column
    return np.array_equal(values[key], column)


def _renumber(key: Ints, span: int) -> tuple[Ints, int]:
    if not _fits_a_table(span, key):
        distinct, numbers = np.unique(key, return_inverse=True)
        return numbers, len(distinct)
    # A table of the possible keys is several times faster than a sort.
    seen = np.zeros(span, bool)
    seen[key] = True
    used = np.flatnonzero(seen)
    table = np.empty(span, np.int64)
    table[used] = np.arange(len(used))
    return table[key], len(used)
