import numpy as np
import pytest

from ranking.keys import group_rows


@pytest.mark.parametrize("strays", [0, 1, 200])
def test_rows_are_numbered_in_sorted_order_whether_or_not_a_clip_follows_from_its_model(strays):
    random = np.random.default_rng(strays)
    task, model = random.integers(0, 20, (2, 2_000))
    clip = random.permutation(100_000)[task * 20 + model]
    clip[:strays] += 1
    columns = task, model, clip, random.integers(0, 3, 2_000)
    distinct, expected = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    numbers, examples = group_rows(*columns)
    assert np.array_equal(numbers, expected.ravel())
    assert np.array_equal(np.column_stack(columns)[examples], distinct)
