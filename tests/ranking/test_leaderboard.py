import pickle

import numpy as np
import pytest

from benchmarks.ranking import plain
from ranking.davidson import fit_tasks
from ranking.elo import ELO_PER_UNIT, elo
from ranking.errors import RankingError
from ranking.leaderboard import leaderboard
from ranking.methods import ABLATIONS
from ranking.tally import tally_by_task
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import votes

WORLD = make_world(0, WorldSettings(models=6, tasks=8))
VOTES, VERDICTS = WORLD.votes(0), WORLD.verdicts(0)


def elos(board, field="elo"):
    return [getattr(board[model], field) for model in sorted(board.models)]


def test_the_default_is_pooled_and_flat_without_tasks():
    assert leaderboard(VOTES).method == "pooled"
    assert leaderboard(votes("a>b", "b>c")).method == "flat"


def test_raven_is_the_mean_less_the_deviation_and_shows_both():
    board = leaderboard(VERDICTS, "raven")
    assert elos(board) == pytest.approx(
        [elo(score) for score in plain.raven(tally_by_task(VERDICTS))], abs=0.5
    )
    assert elos(board, "task_sd") == pytest.approx(ELO_PER_UNIT * fit_tasks(VERDICTS).scores.std(axis=0))
    assert all(row.elo == pytest.approx(row.task_mean - row.task_sd) for row in board.standings)


def test_consensus_averages_annotators_and_then_tasks():
    c = VOTES.select((VOTES.task > 0) | (VOTES.rater == 0))
    own = np.full((5, 8, 6), np.nan)
    for rater in range(5):
        own[rater, rater > 0 :] = fit_tasks(c.select(c.rater == rater)).scores
    expected = np.nanmean(own, axis=0).mean(axis=0)
    assert elos(leaderboard(c, "consensus")) == pytest.approx([elo(score) for score in expected])


def test_consensus_leaves_out_unfinished_tasks():
    done = ["a>b t 1", "b>c t 1"]
    board = leaderboard(votes(*done, "c>a t 2"), "consensus")
    assert elos(board) == elos(leaderboard(votes(*done), "consensus"))
    assert "1 of the annotators' 2 tasks" in board.notes[0]
    told = leaderboard(VOTES, "consensus", finished=VOTES.rater < 2)
    assert elos(told) == pytest.approx(elos(leaderboard(VOTES.select(VOTES.rater < 2), "consensus")))
    with pytest.raises(RankingError, match="finished a task"):
        leaderboard(votes("a>b t 1", "b>c t 2"), "consensus")


@pytest.mark.parametrize(
    ("comparisons", "judges", "paper"),
    [(VOTES, False, "consensus"), (VOTES, True, "raven"), (VERDICTS, False, "raven")],
)
def test_the_papers_score_stands_beside_the_default(comparisons, judges, paper):
    board, by_paper = (
        leaderboard(comparisons, judges=judges),
        leaderboard(comparisons, "paper", judges=judges),
    )
    assert board.paper_method == by_paper.method == paper
    assert elos(board, "paper_elo") == elos(by_paper)


def test_it_is_withheld_when_a_task_is_not_connected():
    c = votes("a>b t1", "c>d t1", "a>b t2", "b>c t2", "c>d t2")
    assert elos(leaderboard(c), "paper_elo") == [None] * 4
    assert "In 1 task the votes do not link all models" in leaderboard(c, "raven").notes[0]


def test_each_ablation_is_its_own_estimator():
    boards = [leaderboard(VERDICTS, method) for method in ("raven", *ABLATIONS)]
    assert len({round(board.standings[0].elo, 1) for board in boards}) == 4
    assert {board.models[0] for board in boards} == {WORLD.models[WORLD.skills.mean(axis=0).argmax()]}


def test_task_scores_follow_the_boards_order():
    board = leaderboard(VERDICTS, "raven")
    assert board.task_scores().mean(axis=0) == pytest.approx([row.task_mean for row in board.standings])


def test_amounts_never_enter_an_overall_score():
    c = votes("a>b t r flickering", "a>b t r tv_alignment", *["a<b t r Light-Change"] * 5)
    overall, amount = leaderboard(c), leaderboard(c, aspect="light change")
    assert (overall.models, overall.votes, overall.aspect) == (("a", "b"), 2, None)
    assert "Left out 5 votes on amount" in overall.notes[1]
    assert (amount.models, amount.aspect) == (("b", "a"), "Light-Change")
    assert "higher means more" in amount.notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "no overall score"),
        ({"aspect": "colour"}, "They cover dynamic_degree, light_change"),
        ({"aspect": "light_change", "method": "elo"}, "Unknown method 'elo'. Choose from pooled"),
    ],
)
def test_impossible_requests_list_the_choices(options, cause):
    with pytest.raises(RankingError, match=cause):
        leaderboard(votes("a>b t r light_change", "a>b t r dynamic_degree"), **options)


def test_repeated_rows_are_pointed_out():
    assert "Counted 1 vote on a pair that the same rater" in leaderboard(votes("a>b t r", "b<a t r")).notes[0]


def test_a_board_can_be_cached():
    board = leaderboard(VERDICTS)
    assert pickle.loads(pickle.dumps(board)).document() == board.document()
