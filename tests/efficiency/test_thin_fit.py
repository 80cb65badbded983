"""The pooled fit of answers that are spread thinly."""

from dataclasses import replace

import numpy as np
import pytest

from ranking.blocks import outcome_probabilities
from ranking.comparisons import Comparisons, Outcome
from ranking.davidson import fit_tasks
from ranking.errors import RankingError
from ranking.estimators import gather
from ranking.leaderboard import leaderboard
from ranking.methods import Method
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.thin.layers import Sheets, Variances
from ranking.thin.propagation import propagate
from ranking.world import WorldSettings, make_world


def thinned(answers, share):
    """A seeded share of each rater's pairs, with both orders of each."""
    lots = np.random.default_rng(0).random(
        [len(answers.raters), len(answers.tasks), *[len(answers.models)] * 2]
    )
    pair = np.sort([answers.first, answers.second], axis=0)
    return replace(answers.take(lots[answers.rater, answers.task, *pair] < share), thin=True)


def slope(scores, truth):
    return scores @ truth / (truth @ truth)


def test_the_layers_give_the_posterior_of_one_plain_regression():
    tally = tally_by_task(thinned(make_world(0, WorldSettings(5, 4, annotators=3)).votes(0), 0.3))
    rng, rows, variances = np.random.default_rng(0), np.arange(len(tally.cell)), Variances(3.0, 1.5, 0.4)
    precision, force = rng.random(len(rows)), rng.normal(size=len(rows))
    found = Sheets(tally, tally.raters.rater).solve(precision, force, variances)

    design = np.zeros((len(rows), 1 + 4 + 12, 5))  # The levels, each task's deviations, and each sheet's.
    for layer in (0, 1 + tally.cell, 5 + 3 * tally.cell + tally.raters.rater):
        design[rows, layer, tally.low], design[rows, layer, tally.high] = 1, -1
    design, sizes = design.reshape(len(rows), -1), [5, 20, 60]
    prior = np.repeat(variances, sizes)
    covariance = np.linalg.inv(design.T * precision @ design + np.diag(1 / prior))
    means = covariance @ design.T @ force
    assert found.levels == pytest.approx(means[:5])
    assert found.covariance == pytest.approx(covariance[:5, :5])
    assert found.gaps == pytest.approx(design @ means)
    assert found.doubts == pytest.approx(np.diag(design @ covariance @ design.T))
    assert found.sizes == pytest.approx(np.add.reduceat(means**2 / prior, [0, 5, 25]))
    assert found.freedoms == pytest.approx(np.add.reduceat(1 - np.diag(covariance) / prior, [0, 5, 25]))


def test_with_two_models_it_gives_the_posterior_means_of_plain_integration():
    votes = make_world(1, WorldSettings(2, 300, annotators=4)).votes(0)
    tally = tally_by_task(replace(votes, rater=0 * votes.rater, thin=True))
    posterior, gaps = propagate(tally), np.linspace(-25, 25, 4001)
    found, chances = posterior.solution, outcome_probabilities(gaps, np.exp(posterior.habits.log_tie[0]))
    prior = np.exp(-((gaps + np.diff(found.levels)) ** 2) / (4 * found.variances.task))
    exact = prior * np.exp(tally.weights @ np.log(chances).T)
    assert found.gaps == pytest.approx(exact @ gaps / exact.sum(axis=1), abs=0.05)


def test_it_recovers_the_spreads_and_each_judges_habits():
    world = make_world(0, WorldSettings(10, 200))
    judges = replace(world.judges, tie_weight=np.array([0.1, 0.5, 2]), first_bonus=np.array([1, 0, -0.5]))
    posterior = propagate(tally_by_task(thinned(replace(world, judges=judges).verdicts(0), 0.3)))
    assert np.sqrt(posterior.solution.variances[1:]) == pytest.approx([1.6 * 1.2, 1.6 * 0.6], rel=0.1)
    assert slope(posterior.solution.levels, world.skills.mean(axis=0)) == pytest.approx(1.6, rel=0.07)
    assert np.exp(posterior.habits.log_tie) == pytest.approx(judges.tie_weight, rel=0.2)
    assert posterior.habits.first_bonus == pytest.approx(1.6 * judges.first_bonus, abs=0.15)


@pytest.mark.parametrize("answers_of", ["votes", "verdicts"])
@pytest.mark.parametrize(("raters", "apart"), [(1, 0.5), (3, 0.5), (3, 1.5)])
def test_a_part_of_a_design_gives_the_elo_of_the_whole(answers_of, raters, apart):
    world = make_world(0, WorldSettings(12, 200, raters, raters, annotator_sd=apart, judge_sd=apart))
    whole = getattr(world, answers_of)(0)
    full, part = (fit_pooled(tally_by_task(each)) for each in (whole, thinned(whole, 0.4 / raters)))
    assert slope(part.scores, full.scores) == pytest.approx(1, abs=0.1)
    assert (np.abs(part.scores - full.scores) < part.uncertainty().margins()[0]).all()


@pytest.mark.parametrize("odd", [{"careless_judges": 1}, {"sharpness": 50}])
def test_odd_judges_keep_the_scale_of_their_full_run(odd):
    whole = make_world(0, WorldSettings(10, 80, **odd)).verdicts(0)
    part = thinned(whole, np.array([0.4, 0.4, 0.1])[whole.rater])
    full, thin = (fit_pooled(tally_by_task(each)).scores for each in (whole, part))
    assert slope(thin, full) == pytest.approx(1, abs=0.15)


def test_a_few_verdicts_from_another_judge_leave_the_scale_alone():
    whole = make_world(0, WorldSettings(8, 60, judges=2)).verdicts(0)
    few = (whole.rater == 0) | (whole.task == 0) & (np.maximum(whole.first, whole.second) < 4)
    alone, joined = whole.take(whole.rater == 0), replace(whole.take(few), thin=True)
    assert slope(*(fit_pooled(tally_by_task(each)).scores for each in (joined, alone))) == pytest.approx(
        1, abs=0.1
    )


def test_many_samples_that_never_disagree_still_give_a_fit():
    votes = make_world(0, WorldSettings(6, 4, annotators=2, level_sd=4, sharpness=50)).votes(0)
    assert np.isfinite(
        fit_pooled(tally_by_task(replace(Comparisons.concat([votes] * 30), thin=True))).scores
    ).all()


def test_names_play_no_part():
    verdicts = thinned(make_world(0, WorldSettings(6, 20)).verdicts(0), 0.4)
    columns = {"first": 5, "second": 5, "task": 19, "rater": 2}
    renamed = replace(verdicts, **{name: last - getattr(verdicts, name) for name, last in columns.items()})
    before, after = (fit_pooled(tally_by_task(each)).scores for each in (verdicts, renamed))
    assert after[::-1] == pytest.approx(before, abs=1e-4)


def test_a_judge_that_always_prefers_the_first_video_ranks_nothing():
    verdicts = thinned(make_world(0, WorldSettings(4, 6)).verdicts(0), 0.5)
    with pytest.raises(RankingError):
        leaderboard(replace(verdicts, outcome=np.full(len(verdicts), Outcome.FIRST)))


def test_the_pair_bootstrap_is_refused():
    with pytest.raises(RankingError, match="adaptively chosen"):
        leaderboard(thinned(make_world(0, WorldSettings(4, 6)).votes(0), 0.5), bootstrap="pairs")


@pytest.mark.parametrize("chances", [(1, 0, 0), (0, 0, 1), (0.5, 0.5, 0), (0.9, 0.02, 0.08)])
@pytest.mark.parametrize(("models", "tasks", "size"), [(2, 2, 3), (2, 3, 400), (5, 9, 30), (8, 3, 900)])
@pytest.mark.parametrize("raters", [1, 3])
def test_odd_votes_give_finite_scores_whatever_their_order(chances, models, tasks, size, raters):
    rng = np.random.default_rng(size)
    pairs = np.sort([rng.choice(models, 2, replace=False) for _ in range(size)]).astype(str)
    task, outcome = rng.integers(tasks, size=size).astype(str), rng.choice(3, size, p=chances)
    names = {"task": task.tolist(), "rater": rng.integers(raters, size=size).astype(str).tolist()}
    votes = replace(Comparisons.from_names(*pairs.T.tolist(), outcome, **names), thin=True)
    rows = leaderboard(votes).rows()
    assert np.isfinite([(row["ci_low"], row["elo"], row["ci_high"]) for row in rows]).all()
    assert leaderboard(votes.select(rng.permutation(size))).rows() == rows


def test_the_other_methods_keep_to_their_definitions():
    verdicts = make_world(0, WorldSettings(5, 6)).verdicts(0)
    for method in (Method.RAVEN, Method.FLAT):
        plain, thin = (gather(replace(verdicts, thin=thin), method).fit().scores for thin in (False, True))
        assert thin.tolist() == plain.tolist()


def test_the_fit_of_each_task_alone_adds_up_raters_who_share_a_pair():
    votes = make_world(0, WorldSettings(5, 6)).votes(0)
    assert fit_tasks(replace(votes, thin=True)).scores.tolist() == fit_tasks(votes).scores.tolist()
