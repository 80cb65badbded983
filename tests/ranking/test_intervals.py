import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.interval_coverage import REFERENCE, measure
from ranking.comparisons import Comparisons
from ranking.errors import RankingError
from ranking.estimators import gather
from ranking.leaderboard import leaderboard
from ranking.methods import Method
from ranking.pair_bootstrap import bootstrap_scores, draw_rounds
from ranking.uncertainty import rank_ranges
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import vote_rows, votes


@given(vote_rows(), st.sampled_from(["pooled", "flat", "raven", "bradley-terry"]))
def test_intervals_hold_their_own_estimates(rows, method):
    board = leaderboard(votes(*rows), method)
    for row in board.standings:
        assert row.ci_low + 1 < row.elo < row.ci_high - 1
        assert row.rank_low <= row.rank <= row.rank_high
    above = board.probabilities()
    np.testing.assert_allclose((above + above.T)[~np.isnan(above)], 1)
    for a, b in itertools.permutations(board.groups[0].models, 2):
        low, high = board.gap_interval(a, b)
        assert low < board[a].elo - board[b].elo < high
        assert (low < 0 < high) == (b in board[a].not_separated_from)


@pytest.mark.parametrize("ties", [0, 5])
@pytest.mark.parametrize("task", ["", "t{}"])
def test_a_clean_sweep_is_surer_than_one_with_a_loss(task, ties):
    def board(wins, losses):
        rows = ["a>b"] * wins + ["a<b"] * losses + ["a=b"] * ties
        return leaderboard(votes(*(f"{row} {task.format(i)}" for i, row in enumerate(rows))))

    sweep = board(10, 0)
    assert sweep.probability_above("a", "b") == pytest.approx(1 - 0.5**10)
    assert sweep.probability_above("a", "b") > board(9, 1).probability_above("a", "b")
    assert (sweep["a"].rank_high, sweep.gap_interval("a", "b")[0] > 100) == (1, True)
    assert board(5, 0)["a"].not_separated_from == ("b",)


def test_on_rich_tasks_pooled_gives_students_interval():
    c = make_world(0, WorldSettings(models=5, tasks=8, annotators=400, level_sd=0.3, task_sd=0.3)).votes(0)
    (group,) = leaderboard(c).groups
    expected = stats.t.ppf(0.975, 7) * stats.sem(group.fit.task_scores())
    np.testing.assert_allclose(group.intervals.high - group.fit.scores, expected, rtol=0.03)


def test_ravens_influences_are_the_jackknife():
    c = make_world(0, WorldSettings(models=5, tasks=7)).verdicts(0)
    without = np.array([gather(c.select(c.task != task), Method.RAVEN).fit().scores for task in range(7)])
    expected = (without.mean(axis=0) - without) * np.sqrt(6 / 7)
    np.testing.assert_allclose(gather(c, Method.RAVEN).fit().influence(), expected, atol=1e-6)


@pytest.mark.parametrize("method", ["pooled", "flat", "raven"])
def test_more_votes_on_the_same_tasks_do_not_make_up_for_tasks(method):
    def width(tasks, annotators):
        c = make_world(0, WorldSettings(models=8, tasks=tasks, annotators=annotators)).votes(0)
        return np.mean([row.ci_high - row.ci_low for row in leaderboard(c, method).standings])

    assert width(tasks=10, annotators=100) > 2.5 * width(tasks=100, annotators=10)


@pytest.mark.parametrize("method", ["pooled", "raven"])
def test_a_model_seen_on_one_task_borrows_the_others_spread(method):
    c = make_world(0, WorldSettings(models=6, tasks=40, annotators=30)).votes(0)
    board = leaderboard(c.select((c.task == 0) | (np.minimum(c.first, c.second) > 0)), method)
    widths = {row.model: row.ci_high - row.ci_low for row in board.standings}
    assert widths.pop("model-1") > 2.5 * max(widths.values())


def test_models_that_cannot_be_told_apart_are_shown_as_such():
    world = make_world(0, WorldSettings(models=4, tasks=60), np.array([3.0, 0, 0, -3]))
    board = leaderboard(world.votes(0))
    assert [(row.rank_low, row.rank_high) for row in board.standings] == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert (board["model-2"].not_separated_from, board["model-1"].not_separated_from) == (("model-3",), ())
    assert board.probability_above("model-1", "model-2") > 0.999


def test_rank_ranges_allow_for_the_number_of_rivals():
    def best_rank(rivals):
        above = np.full((rivals + 1, rivals + 1), 0.5)
        above[0, 1], above[1, 0] = 0.01, 0.99
        return rank_ranges(above)[0][0]

    assert (best_rank(1), best_rank(10)) == (2, 1)


def test_the_pair_bootstrap_spreads_2000_pairs_evenly_and_refits():
    evidence = gather(make_world(0, WorldSettings(models=6, tasks=150)).verdicts(0), Method.RAVEN)
    rounds = list(draw_rounds(evidence.tally, 27))
    drawn = np.bincount(rounds[0].cell, rounds[0].judged)
    assert (drawn.sum(), drawn.min(), drawn.max()) == (2000, 13, 14)
    alone = type(evidence)(Method.RAVEN, rounds[-1], evidence.cell_task, 150).fit().scores
    np.testing.assert_allclose(bootstrap_scores(evidence)[26], alone, atol=1e-6)


def test_the_pair_bootstrap_is_labelled_and_never_has_no_width():
    c = make_world(0, WorldSettings(models=4, tasks=3)).verdicts(0)
    assert "for replication" in leaderboard(c, "flat", bootstrap="pairs").interval_note
    with pytest.raises(RankingError, match="too few different pairs"):
        leaderboard(votes("a>b t", "a<b t", "a>b t"), "raven", bootstrap="pairs")
    with pytest.raises(RankingError, match="`consensus` cannot use it"):
        leaderboard(c, "consensus", bootstrap="pairs")


@pytest.mark.parametrize("tasks", [1, 3])
def test_with_few_tasks_the_interval_covers_the_skills_on_those_tasks(tasks):
    held = []
    for seed in range(100):
        world = make_world(seed, WorldSettings(models=6, tasks=tasks, annotator_sd=0, sharpness=1))
        bounds, truth = leaderboard(world.votes(seed)).groups[0].intervals, world.skills.mean(axis=0)
        held.append((bounds.low <= truth) & (truth <= bounds.high))
    assert 0.92 <= np.mean(held) <= 0.98


@pytest.mark.slow
def test_coverage_in_the_reference_world():
    for (_, tasks), (truth, own, rank) in measure(REFERENCE[0], worlds=2, replicates=100).items():
        assert own == 1
        assert rank >= 0.95
        assert (0.90 if tasks == 10 else 0.92) <= truth <= 0.975


def test_copies_of_a_judge_do_not_narrow_the_papers_intervals():
    one = Comparisons.from_names(
        *(side * 6 for side in (["a", "b"], ["b", "a"])),
        [0, 1] * 6,
        task=sorted("tuvwxy" * 2),
        both_orders=True,
    )
    three = Comparisons.concat([replace(one, raters=(name,)) for name in "jkl"])
    assert leaderboard(three, "raven")["a"].ci_low == pytest.approx(leaderboard(one, "raven")["a"].ci_low)
