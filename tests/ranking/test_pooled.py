import itertools

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import minimize

from ranking.blocks import outcome_probabilities
from ranking.comparisons import Comparisons
from ranking.correlation import srcc
from ranking.hierarchy import PRIOR_SD
from ranking.leaderboard import leaderboard
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import vote_rows, votes


def plain_posterior(tally, variances):
    """Minus the log posterior of all parameters: the shared ones in row 0, then each task's own."""

    def loss(flat):
        shared, *tasks = flat.reshape(tally.n_cells + 1, -1)
        own = np.array(tasks)
        chances = outcome_probabilities(
            own[tally.cell, tally.low] - own[tally.cell, tally.high], np.exp(own[tally.cell, -1])
        )
        prior = ((own - shared) ** 2 / variances).sum() + shared @ shared / PRIOR_SD**2
        return prior / 2 - (tally.weights * np.log(chances)).sum()

    return loss


@pytest.fixture(scope="module")
def small():
    tally = tally_by_task(make_world(3, WorldSettings(models=4, tasks=4)).votes(3))
    tally = tally.select((tally.cell > 0) | (tally.high < 3))
    fit = fit_pooled(tally)
    loss = plain_posterior(tally, fit.mode.point.variances)
    return fit, loss, minimize(loss, np.zeros(25), jac="3-point", tol=1e-9).x


def test_the_fast_solver_finds_the_plain_posterior_mode(small):
    fit, _, mode = small
    np.testing.assert_allclose(fit.scores, mode[:4], atol=1e-4)
    np.testing.assert_allclose(fit.task_scores()[1:], mode.reshape(5, 5)[2:, :4], atol=1e-4)
    assert np.isnan(fit.task_scores()[0, 3])


def test_a_tasks_posterior_is_that_of_the_full_hessian(small):
    fit, loss, mode = small
    steps, hessian = 1e-3 * np.eye(25), np.empty((25, 25))
    for i, j in itertools.product(range(25), repeat=2):
        corners = [a * b * loss(mode + a * steps[i] + b * steps[j]) for a in (1, -1) for b in (1, -1)]
        hessian[i, j] = sum(corners) / 4e-6
    covariance = np.linalg.inv(hessian)
    means, within, with_levels = fit.task_posterior(0)
    np.testing.assert_allclose(means, mode[5:9], atol=1e-4)
    np.testing.assert_allclose(within, covariance[5:9, 5:9], atol=2e-3)
    np.testing.assert_allclose(with_levels, covariance[5:9, :4], atol=2e-3)


@pytest.mark.parametrize("task_sd", [0.0, 0.4, 1.2])
def test_the_variance_between_tasks_is_recovered(task_sd):
    world = make_world(0, WorldSettings(tasks=40, task_sd=task_sd, annotator_sd=0, sharpness=1))
    fit = fit_pooled(tally_by_task(world.votes(0)))
    assert fit.task_sd == pytest.approx(task_sd, abs=0.08)
    assert fit.tie_weight == pytest.approx(0.5, abs=0.05)


def test_tasks_may_differ_in_how_often_they_tie():
    even, clear = ["a=b"] * 16 + ["a>b", "a<b"] * 2, ["a>b", "a<b"] * 10
    rows = [f"{row} t{task}" for task in range(6) for row in (even if task < 3 else clear)]
    weights = fit_pooled(tally_by_task(votes(*rows))).task_tie_weights()
    assert weights[:3].min() > 4 > 0.2 > weights[3:].max()


def test_a_jury_on_few_models_shows_how_tasks_differ():
    world = make_world(0, WorldSettings(models=5, tasks=100))
    fit, means = fit_pooled(tally_by_task(world.verdicts(0))), world.skills.mean(axis=0)
    scale = fit.scores @ means / (means @ means)
    assert fit.task_sd / scale == pytest.approx(1.2, rel=0.3)
    assert np.corrcoef((fit.task_scores() - fit.scores).ravel(), (world.skills - means).ravel())[0, 1] > 0.8


def test_the_influences_make_up_the_robust_covariance():
    fit = fit_pooled(tally_by_task(make_world(0, WorldSettings(models=6, tasks=9)).votes(0, rounds=2)))
    np.testing.assert_allclose(fit.influence().T @ fit.influence(), fit.uncertainty().tasks.covariance)


@given(vote_rows())
def test_any_votes_give_a_finite_centred_fit(rows):
    fit = fit_pooled(tally_by_task(votes(*rows)))
    assert fit.scores.sum() == pytest.approx(0, abs=1e-6)
    assert 0 <= fit.task_sd <= 5 + 1e-9


@pytest.mark.parametrize("per_task", [1, 5])
def test_a_sixty_percent_win_rate_is_seventy_elo(per_task):
    wins = np.random.default_rng(0).permutation(["a>b"] * 1200 + ["a<b"] * 800)
    board = leaderboard(votes(*(f"{win} t{i // per_task} r{i % per_task}" for i, win in enumerate(wins))))
    assert board["a"].elo - board["b"].elo == pytest.approx(70, abs=3)


def test_the_best_on_most_tasks_is_not_put_below_one_that_is_always_second():
    orders = ["abcd"] * 16 + ["bcda"] * 4
    rows = [f"{x}>{y} t{t:02}" for t, order in enumerate(orders) for x, y in itertools.combinations(order, 2)]
    assert leaderboard(votes(*rows)).models[:2] == ("a", "b")
    assert leaderboard(votes(*rows), "raven").models[0] == "b"


def test_a_strong_model_loses_nothing_when_weak_ones_skip_tasks():
    world = make_world(0, WorldSettings(models=6, tasks=80, task_sd=0.3), np.array([2.0, 2, 2, -2, -2, -2]))
    c = world.votes(0)
    # The first model meets only strong rivals, on tasks that the weak ones skip.
    strong_only, has_first = np.maximum(c.first, c.second) < 3, np.minimum(c.first, c.second) == 0
    c = c.select(np.where(c.task < 40, strong_only, ~has_first))
    pooled, consensus = leaderboard(c), leaderboard(c, "consensus")
    assert pooled["model-1"].elo == pytest.approx(pooled["model-2"].elo, abs=60)
    assert consensus["model-1"].elo < consensus["model-2"].elo - 150


def test_two_hundred_models():
    world = make_world(0, WorldSettings(models=200, tasks=8, annotators=2))
    board = leaderboard(world.votes(0, rounds=6))
    assert srcc([board[model].elo for model in world.models], world.skills.mean(axis=0)) > 0.9


def test_one_vote_a_task():
    world, rng = make_world(0, WorldSettings(models=8, tasks=3000)), np.random.default_rng(0)
    first = rng.integers(8, size=3000)
    c = world.ask(world.annotators, 0, np.arange(3000), first, (first + rng.integers(1, 8, 3000)) % 8, rng)
    pooled, flat = leaderboard(c), leaderboard(c, "flat")
    assert world.error(pooled.groups[0].fit.scores) < 0.25
    for row in pooled.standings:
        assert row.elo == pytest.approx(flat[row.model].elo, abs=5)


def test_a_study_half_done():
    world = make_world(0, WorldSettings(tasks=12))
    whole, begun = world.votes(0), world.votes(1, rounds=1)
    c = Comparisons.concat(
        [whole.select(whole.task < 5), begun.select((begun.task >= 5) & (begun.rater == 0))]
    )
    board = leaderboard(c)
    assert (board.method, board.paper_method) == ("pooled", None)
    assert world.error(board.groups[0].fit.scores) < 0.5
