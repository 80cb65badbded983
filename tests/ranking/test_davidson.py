import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import approx_fprime

from benchmarks.ranking import plain
from ranking.blocks import likelihood, make_blocks
from ranking.davidson import fit_cells, fit_tasks, fit_votes
from ranking.elo import ELO_PER_UNIT
from ranking.tally import Trust, tally_by_task
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import vote_rows, votes

EXACT = {"maxiter": 10_000, "ftol": 0, "gtol": 1e-11}


def plain_scores(tally, options=plain.OPTIONS):
    scores = np.full((tally.n_cells, tally.n_models), np.nan)
    for cell in np.unique(tally.cell):
        task = tally.select(tally.cell == cell)
        scores[cell] = plain.fit_task(
            task.low, task.high, task.weights, task.judged.sum(), task.n_models, options
        )
    return scores


@pytest.mark.parametrize("models", [2, 4, 20])
@pytest.mark.parametrize("panel", ["votes", "verdicts"])
def test_agrees_with_the_papers_solver_within_half_an_elo(models, panel):
    comparisons = getattr(make_world(1, WorldSettings(models=models, tasks=12)), panel)(1)
    gaps = fit_tasks(comparisons).scores - plain_scores(tally_by_task(comparisons))
    assert ELO_PER_UNIT * np.abs(gaps).max() < 0.5


@given(vote_rows())
def test_the_batched_solver_equals_the_plain_one(rows):
    tally = tally_by_task(votes(*rows))
    np.testing.assert_allclose(fit_cells(tally).scores, plain_scores(tally, EXACT), atol=1e-4)


@given(vote_rows(both_orders=True))
def test_it_does_so_on_verdicts_too(rows):
    tally = tally_by_task(votes(*rows, both_orders=True))
    np.testing.assert_allclose(fit_cells(tally).scores, plain_scores(tally, EXACT), atol=1e-4)


def test_gradient_and_hessian_match_finite_differences():
    (block,) = make_blocks(tally_by_task(make_world(0, WorldSettings(models=5, tasks=1)).votes(0)))
    at = np.random.default_rng(0).normal(size=6)
    _, gradient, hessian = likelihood(block, at[None])
    np.testing.assert_allclose(
        approx_fprime(at, lambda x: likelihood(block, x[None])[0][0]), gradient[0], atol=1e-4
    )
    np.testing.assert_allclose(
        approx_fprime(at, lambda x: likelihood(block, x[None])[1][0]), hessian[0], atol=1e-4
    )


def test_indices_give_the_same_fit_as_names():
    task = votes("a>b", "c<b", "c=a", "b+a", "c>a", "a?b")
    scores = fit_votes(task.first, task.second, task.outcome, 4)
    np.testing.assert_allclose(scores, [*fit_tasks(task).scores[0], np.nan])


def test_bradley_terry_splits_a_tie_in_halves():
    tied, split = votes("a>b", "a>b", "a=b", "a=b"), votes("a>b", "a>b", "a>b", "a<b")
    scores = [fit_cells(tally_by_task(each), model_ties=False).scores[0] for each in (tied, split)]
    np.testing.assert_allclose(scores[0], scores[1])
    assert scores[0][0] - scores[0][1] == pytest.approx(np.log(3), abs=0.01)


@pytest.mark.parametrize(
    ("trust", "weights", "judged"),
    [
        (Trust.SCALED, [[1 / 3, 1 / 9, 2 / 9], [0, 0, 0]], [1, 1]),
        (Trust.FULL, [[1 / 2, 1 / 6, 1 / 3], [1 / 2, 1 / 2, 0]], [1, 1]),
        (Trust.CONFIDENT_ONLY, [[1 / 2, 0, 1 / 2]], [1]),
    ],
)
def test_both_orders_are_weighed_as_in_the_paper(trust, weights, judged):
    sure, tied, unsure = ["a>b t 1", "b<a t 1"], ["a=b t 2", "b+a t 2"], ["a>b t 3", "b=a t 3"]
    half_answered, always_first = ["a<b t 4", "b?a t 4"], ["a>c t 1", "c>a t 1"]
    tally = tally_by_task(
        votes(*sure, *tied, *unsure, *half_answered, *always_first, both_orders=True), trust
    )
    np.testing.assert_allclose(tally.weights, weights)
    assert (tally.judged.tolist(), tally.lone_verdicts) == (judged, 1)


def test_a_verdict_listed_twice_weighs_no_more():
    rows = ["a>b t 1", "b<a t 1", "a<b t 2", "b<a t 2"]
    once, twice = (tally_by_task(votes(*each, both_orders=True)) for each in (rows, rows + rows[:2]))
    np.testing.assert_allclose(once.weights, twice.weights)
