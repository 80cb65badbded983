"""The faults that users of ranking tools report, under every estimator."""

import itertools
import json
import math

import pytest

from ranking.agreement import agreement
from ranking.comparisons import Comparisons
from ranking.errors import RankingError
from ranking.leaderboard import leaderboard
from tests.support.comparisons import votes

every_method = pytest.mark.parametrize("method", ["pooled", "flat", "raven", "consensus", "bradley-terry"])
any_tasks = pytest.mark.parametrize("tasks", [[""], ["t1", "t2"], [f"t{n}" for n in range(8)]], ids=len)


def board_of(rows, tasks, method):
    board = leaderboard(votes(*(f"{row} {task}" for task in tasks for row in rows)), method)
    json.dumps(board.document(), allow_nan=False)
    assert all(row.ci_low < row.elo < row.ci_high for row in board.standings)
    return board


def width(row):
    return row.ci_high - row.ci_low


@every_method
@any_tasks
def test_a_model_that_never_wins_or_never_loses(method, tasks):
    board = board_of(["a>b", "a>c", "b>c", "c>b", "b>d", "c>d", "a>d"] * 2, tasks, method)
    assert (board.models[0], board.models[-1]) == ("a", "d")
    assert all(math.isfinite(row.elo) for row in board.standings)
    assert min(width(board["a"]), width(board["d"])) > 400


@every_method
@any_tasks
def test_only_ties_give_equal_scores(method, tasks):
    board = board_of(["a=b", "b+c", "c-a", "a=b"], tasks, method)
    assert [(row.elo, row.rank, row.rank_low, row.rank_high) for row in board.standings] == [
        (1000, 1, 1, 3)
    ] * 3


@every_method
@any_tasks
def test_no_ties_give_an_ordinary_ranking(method, tasks):
    board = board_of(["a>b", "b>c", "a>c"] * 3 + ["a<b", "b<c", "a<c"], tasks, method)
    assert board.models == ("a", "b", "c")
    assert board["a"].elo - board["b"].elo == pytest.approx(131, abs=5)


@every_method
@pytest.mark.parametrize(
    "rows", [["a>b"] * 3, ["a>b t", "b>c t", "a=c t"], ["a>b t1", "a>b t2", "a>b t3"], ["a=b"] * 3]
)
def test_three_votes_give_a_wide_interval(method, rows):
    board = leaderboard(votes(*rows), method)
    assert all(width(row) > 300 and row.not_separated_from for row in board.standings)
    assert "these tasks only" in board.interval_note


@every_method
@any_tasks
def test_groups_that_never_meet_are_ranked_apart(method, tasks):
    rows = [f"{row} {task}" for task in tasks for row in ["a>b", "b>c", "c=a"]]
    others = [f"{row} {task and 'other-' + task} {'r' * bool(task)}" for task in tasks for row in ["x<y"] * 2]
    if method == "consensus" and tasks == [""]:
        rows, others = [f"{row} t1" for row in rows], [f"{row} t2" for row in others]
    board = leaderboard(votes(*rows, *others), method)
    assert [(row.model, row.group, row.rank) for row in board.standings[3:]] == [("y", 2, 1), ("x", 2, 2)]
    assert [row.elo for row in board.standings[:3]] == [
        r.elo for r in leaderboard(votes(*rows), method).standings
    ]
    assert board.probability_above("a", "x") is None
    assert "group 1 (a, b, c), group 2 (x, y)" in board.notes[0]


def test_a_pair_that_no_judge_is_sure_of_links_nothing():
    sure, unsure = ["a>b t", "b<a t", "c>d t", "d<c t"], ["b>c t", "c>b t", "d>e t", "e=d t"]
    board = leaderboard(votes(*sure, *unsure, both_orders=True))
    assert ([group.models for group in board.groups], board.unranked) == ([("a", "b"), ("c", "d")], ("e",))


@every_method
@any_tasks
def test_identical_records_share_a_rank(method, tasks):
    record = ["X>c", "X>c", "X<c", "X=d", "X<e", "c<e"]
    board = board_of([row.replace("X", twin) for twin, row in itertools.product("ab", record)], tasks, method)
    assert board["a"].elo == pytest.approx(board["b"].elo, abs=1e-6)
    assert board["a"].rank == board["b"].rank
    assert board["a"].rank + 1 not in [row.rank for row in board.standings]


def test_alpha_is_undefined_when_every_vote_is_a_tie():
    result = agreement(votes("a=b t 1", "b=a t 2", "a-c t 1", "a+c t 2"))
    assert (result.alpha, result.raw_agreement, result.undefined) == (None, 1.0, "every shared vote is a tie")


def test_an_unanswered_comparison_is_counted_and_never_a_tie():
    rows = ["a>b t", "a>b t", "a<b t"]
    clean, board = leaderboard(votes(*rows)), leaderboard(votes(*rows, "a?b t", "a?c u"))
    assert [row.elo for row in board.standings] == [row.elo for row in clean.standings]
    assert (board.unanswered, board["a"].unanswered, board["a"].votes, board.unranked) == (2, 2, 3, ("c",))


@pytest.mark.parametrize(
    ("rows", "both_orders", "cause"),
    [
        ([], False, "no votes"),
        ([], True, "no votes"),
        (["a?b"], False, "unanswered"),
        (["a>b t", "b>c t"], True, "No judge answered a pair in both orders"),
        (["a>b t", "b>a t"], True, "changed with the order"),
        (["a>b", "b<a", "a<b", "b>a"], True, "Add a `task` column"),
    ],
)
def test_votes_that_rank_nothing_say_why(rows, both_orders, cause):
    with pytest.raises(RankingError, match=cause):
        leaderboard(votes(*rows, both_orders=both_orders))


def test_bad_rows_are_named():
    with pytest.raises(RankingError, match="Row 2 compares 'b' with itself"):
        votes("a>b", "b>b")
    with pytest.raises(RankingError, match="Row 1 has the unknown outcome 9"):
        Comparisons.from_names(["a"], ["b"], [9])


def test_problems_past_the_limits_are_refused():
    names = [f"clip-{number}" for number in range(1001)]
    with pytest.raises(RankingError, match="1,001 models, and the limit is 1,000"):
        leaderboard(Comparisons.from_names(names[1:], names[:-1], [0] * 1000))
    tasks = [str(task) for task in range(61) for _ in range(999)]
    with pytest.raises(RankingError, match="Too many tasks hold too many models"):
        leaderboard(Comparisons.from_names(names[1:-1] * 61, names[:-2] * 61, [0] * len(tasks), task=tasks))
