import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse.csgraph import connected_components

from ranking.comparisons import Comparisons
from ranking.correlation import krcc, ranks, srcc
from ranking.errors import RankingError
from ranking.graph import linked_groups
from ranking.keys import group_rows
from ranking.round_robin import round_robin
from ranking.shares import share
from ranking.tally import tally_by_task
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import as_rows, vote_rows, votes


@given(st.integers(0, 1000))
def test_correlations_equal_scipys_with_ties_and_gaps(seed):
    a, b = np.random.default_rng(seed).integers(6, size=(2, 15)).astype(float)
    a[0] = b[1] = np.nan
    assert srcc(a, b) == pytest.approx(stats.spearmanr(a, b, nan_policy="omit").statistic)
    assert krcc(a, b) == pytest.approx(stats.kendalltau(a, b, nan_policy="omit").statistic)
    np.testing.assert_allclose(ranks(a), stats.rankdata(-a, nan_policy="omit"))


def test_a_ranking_with_no_order_has_no_correlation():
    np.testing.assert_allclose(srcc([1, 2, 3], [[1, 1, 1], [3, 2, 1]]), [np.nan, -1])


def test_shares_have_wilsons_interval():
    expected = stats.binomtest(3, 20).proportion_ci(method="wilson")
    assert (share(3, 20).ci_low, share(3, 20).ci_high) == pytest.approx(expected)


@pytest.mark.parametrize("models", range(2, 22))
def test_round_robin_gives_each_model_its_share_of_new_opponents(models):
    for rounds in range(1, models + 1):
        pairs, each = round_robin(models, rounds), min(rounds, models - 1)
        assert len(set(pairs)) == len(pairs) == (models * each + 1) // 2
        assert np.bincount(np.ravel(pairs)).min() == each
        links = np.zeros((models, models))
        links[*np.transpose(pairs)] = 1
        assert rounds == 1 or connected_components(links)[0] == 1


@given(st.integers(0, 1000))
def test_groups_are_the_connected_components(seed):
    a, b = np.random.default_rng(seed).integers(40, size=(2, 30))
    c = Comparisons.from_names(*([f"{i:02}" for i in side[a != b]] for side in (a, b)), 0 * a[a != b])
    links = np.zeros((len(c.models),) * 2)
    links[c.first, c.second] = 1
    count, labels = connected_components(links)
    expected = {tuple(np.flatnonzero(labels == label)) for label in range(count)}
    assert set(map(tuple, linked_groups(tally_by_task(c)))) == expected


@pytest.mark.parametrize("span", [3, 10**9])
def test_rows_are_grouped_in_sorted_order_however_large_the_keys(span):
    columns = np.random.default_rng(0).integers(3, size=(4, 200)) * (span // 3)
    number, example = group_rows(*columns)
    distinct, expected = np.unique(columns, axis=1, return_inverse=True)
    np.testing.assert_array_equal(number, expected)
    np.testing.assert_array_equal(columns[:, example], distinct)


@given(vote_rows())
def test_splitting_and_joining_keeps_every_row(rows):
    c = votes(*rows)
    joined = Comparisons.concat([c.select(slice(2)), c.select(np.arange(len(c)) >= 2)])
    assert (as_rows(joined), joined.models, joined.tasks) == (as_rows(c), c.models, c.tasks)
    assert as_rows(c.only(models="ab", raters=["r0"])) == [
        row
        for row in as_rows(c)
        if {row["model_a"], row["model_b"]} == {"a", "b"} and row["annotator"] == "r0"
    ]


def test_single_votes_and_both_orders_are_not_mixed():
    with pytest.raises(RankingError, match="both orders"):
        Comparisons.concat([votes("a>b"), votes("a>b", "b<a", both_orders=True)])


def test_the_world_answers_by_davidson_with_a_bonus_for_the_first_video():
    world = make_world(0, WorldSettings(models=2, tasks=1, task_sd=0, judge_sd=0), np.array([0.5, 0]))
    answers = world.judges.answer(0, 0, np.zeros(100_000, int), 1, np.random.default_rng(0))
    odds = np.array([np.exp(0.8), np.exp(-0.8), 0.5])
    np.testing.assert_allclose(np.bincount(answers) / len(answers), odds / odds.sum(), atol=0.005)
