import json
from dataclasses import replace

import numpy as np
import pytest

from ranking.accuracy import pair_accuracy, peer_accuracy
from ranking.comparisons import Comparisons, Outcome
from ranking.correlation import krcc, srcc
from ranking.estimators import gather
from ranking.judges import compare_judges
from ranking.leaderboard import leaderboard
from ranking.methods import Method
from ranking.pair_bootstrap import bootstrap_scores
from ranking.reference import Reference
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import votes

WORLD = make_world(0, WorldSettings(models=10, tasks=12))
HUMAN, VERDICTS = WORLD.votes(0).only(tasks=WORLD.tasks[:8]), WORLD.verdicts(0)
JUDGE = VERDICTS.only(raters=VERDICTS.raters[:1])


def scores(comparisons, method="pooled"):
    return leaderboard(comparisons, method).groups[0].fit.scores


def renamed(name, outcome):
    return replace(JUDGE, raters=(name,), outcome=outcome)


def test_judges_are_ranked_on_what_they_share_with_people():
    judge = JUDGE.only(models=WORLD.models[1:], tasks=WORLD.tasks[2:])
    shared = {"models": WORLD.models[1:], "tasks": WORLD.tasks[2:8]}
    (result,) = compare_judges(HUMAN, [judge]).judges
    ours, theirs = scores(HUMAN.only(**shared)), scores(judge.only(**shared))
    assert (result.models, result.tasks) == (9, 6)
    assert (result.srcc.value, result.krcc.value) == pytest.approx((srcc(ours, theirs), krcc(ours, theirs)))
    assert result.srcc.ci_low < result.srcc.value <= result.srcc.ci_high <= 1


def test_good_contrary_and_useless_judges_come_in_that_order():
    contrary = renamed("contrary", np.array([1, 0, 2])[JUDGE.outcome])
    board = compare_judges(HUMAN, [renamed("always-first", 0 * JUDGE.outcome), contrary, JUDGE])
    assert [result.judge for result in board.judges] == [JUDGE.raters[0], "contrary", "always-first"]
    assert board["contrary"].srcc.value == pytest.approx(-board.judges[0].srcc.value)
    useless = board["always-first"]
    assert (useless.srcc, useless.confident.value, useless.first_share.value) == (None, 0, 1)
    assert board.judges[0].first_share.ci_low > 0.5
    json.dumps(board.document(), allow_nan=False)


def test_few_models_are_ordered_by_accuracy_and_say_so():
    board = compare_judges(HUMAN.only(models=WORLD.models[:4]), [VERDICTS])
    accuracies = [result.accuracy.value for result in board.judges]
    assert (board.ordered_by, accuracies) == ("accuracy", sorted(accuracies, reverse=True))
    assert "pair accuracy" in board.notes[0]


def test_the_papers_method_reports_the_stabilised_correlation():
    (result,) = compare_judges(HUMAN, [JUDGE], "paper").judges
    human, evidence = scores(HUMAN, "consensus"), gather(JUDGE.only(tasks=HUMAN.tasks), Method.RAVEN)
    expected = srcc(human, evidence.fit().scores) / 2 + srcc(human, bootstrap_scores(evidence)).mean() / 2
    assert result.srcc.value == pytest.approx(expected)


def test_an_ensemble_is_all_its_judges_together():
    match = Reference(HUMAN).match(VERDICTS)
    np.testing.assert_allclose(match.judge.fit.scores, scores(VERDICTS.only(tasks=HUMAN.tasks)))


def test_groups_that_never_meet_are_not_correlated_on_one_scale():
    c = votes("a>b t", "b>c t", "x>y t")
    assert Reference(c).match(c).models == ("a", "b", "c")


def test_nothing_in_common_is_said():
    board = compare_judges(votes("a>b t"), [votes("x>y u judge")])
    assert (board["judge"].srcc, board["judge"].accuracy) == (None, None)
    assert [note.split(" for ")[0] for note in board.notes] == ["No correlation", "No accuracy"]


def test_accuracy_counts_both_orders_and_takes_no_answer_as_wrong():
    human = votes("a>b t1", "b>a t2", "a=b t3", "a>b t4", "a?b t5")
    rows = ["a>b t1", "b<a t1", "a>b t2", "b>a t2", "a?b t3", "b?a t3", "a>b t5", "b<a t5"]
    accuracy = pair_accuracy(human, votes(*rows, both_orders=True))
    assert (accuracy.overall.value, accuracy.overall.count) == (0.5, 3)
    assert (accuracy.decisive.value, accuracy.both_orders.value) == pytest.approx((0.75, 1 / 3))


def test_both_bad_is_its_own_answer_only_if_both_sides_had_it():
    human = votes("a-b t1", "a+b t2")
    assert pair_accuracy(human, votes("a=b t1", "a=b t2")).overall.value == 1
    assert pair_accuracy(human, votes("a+b t1", "a+b t2")).overall.value == 0.5


def test_a_judge_is_compared_aspect_by_aspect():
    human = votes("a>b t r flickering", "a<b t r light_change")
    judge = votes("a>b t j flickering", "a>b t j light_change")
    assert compare_judges(human, [judge])["j"].accuracy.value == 1
    assert compare_judges(human, [judge], aspect="light_change")["j"].accuracy.value == 0


def test_the_ceiling_holds_each_annotator_against_the_rest():
    ceiling = compare_judges(HUMAN, [JUDGE]).ceiling
    own, rest = HUMAN.select(HUMAN.rater == 0), HUMAN.select(HUMAN.rater > 0)
    assert (ceiling.scheme, len(ceiling.splits)) == ("each", 5)
    assert ceiling.splits[0].srcc == pytest.approx(srcc(scores(own), scores(rest)))
    assert peer_accuracy(votes("a>b t 1", "a>b t 1", "a<b t 2", "b<a t 3")).value == pytest.approx(5 / 12)


def test_a_crowd_is_split_in_halves():
    crowd = make_world(0, WorldSettings(models=10, tasks=12, annotators=12)).votes(0, rounds=2)
    ceiling = compare_judges(crowd, [JUDGE]).ceiling
    assert (ceiling.scheme, {len(split.annotators) for split in ceiling.splits}) == ("halves", {6})
    assert ceiling.srcc > 0.7


def test_failures_are_counted():
    outcome = np.where(JUDGE.task == 0, Outcome.UNANSWERED, JUDGE.outcome)
    board = compare_judges(HUMAN, [Comparisons.concat([renamed("flaky", outcome), JUDGE])])
    assert (board["flaky"].unanswered, board["flaky"].tasks) == (90, 7)


@pytest.mark.slow
def test_the_interval_of_srcc_covers():
    def correlation(seed, tasks):
        world = make_world(seed, WorldSettings(tasks=tasks, annotators=2, judges=1), levels)
        world.judges.views[:] += bias
        return Reference(world.votes(seed)).match(world.verdicts(seed)).correlations()[0]

    levels, bias = np.random.default_rng(0).normal(0, [[1], [0.6]], (2, 20))
    truth = correlation(0, 3000).value
    samples = [correlation(seed, 30) for seed in range(1, 101)]
    assert np.mean([each.ci_low <= truth <= each.ci_high for each in samples]) >= 0.92
