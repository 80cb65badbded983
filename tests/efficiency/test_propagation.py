"""The pooled fit of votes that are spread thinly."""

from dataclasses import replace

import numpy as np
import pytest

from ranking.blocks import make_blocks, outcome_probabilities
from ranking.comparisons import Comparisons
from ranking.estimators import gather
from ranking.leaderboard import leaderboard
from ranking.methods import Method
from ranking.pooled import fit_pooled
from ranking.tally import tally_by_task
from ranking.world import WorldSettings, make_world


def test_it_keeps_the_gaps_that_the_joint_mode_shrinks():
    world = make_world(0, WorldSettings(10, 400, annotators=1, annotator_sd=0))
    votes, truth = world.votes(0, rounds=3), 1.6 * world.skills.mean(axis=0)
    mode, thin = (fit_pooled(tally_by_task(replace(votes, thin=thin))) for thin in (False, True))
    assert mode.scores @ truth / (truth @ truth) < 0.7
    assert thin.scores @ truth / (truth @ truth) == pytest.approx(1, abs=0.12)
    assert thin.task_sd == pytest.approx(1.6 * 1.2, rel=0.15)


def test_with_two_models_it_gives_the_posterior_means_of_plain_integration():
    votes = replace(make_world(1, WorldSettings(2, 60, annotators=4)).votes(0), thin=True)
    tally = tally_by_task(votes)
    fit, gaps = fit_pooled(tally), np.linspace(-25, 25, 4001)
    prior = np.exp(-((gaps + np.diff(fit.scores)) ** 2) / (4 * fit.task_sd**2))
    posterior = prior * np.exp(tally.weights @ np.log(outcome_probabilities(gaps, fit.tie_weight)).T)
    assert len(make_blocks(tally)) == 1
    assert -np.diff(fit.task_scores())[:, 0] == pytest.approx(
        posterior @ gaps / posterior.sum(axis=1), abs=0.05
    )


@pytest.mark.parametrize("chances", [(1, 0, 0), (0, 0, 1), (0.5, 0.5, 0), (0.9, 0.02, 0.08)])
@pytest.mark.parametrize(("models", "tasks", "size"), [(2, 2, 3), (2, 3, 400), (5, 9, 30), (8, 3, 900)])
def test_odd_votes_give_finite_scores_whatever_their_order(chances, models, tasks, size):
    rng = np.random.default_rng(size)
    pairs = np.sort([rng.choice(models, 2, replace=False) for _ in range(size)]).astype(str)
    task, outcome = rng.integers(tasks, size=size).astype(str), rng.choice(3, size, p=chances)
    votes = replace(Comparisons.from_names(*pairs.T.tolist(), outcome, task=task.tolist()), thin=True)
    rows = leaderboard(votes).rows()
    assert np.isfinite([(row["ci_low"], row["elo"], row["ci_high"]) for row in rows]).all()
    assert leaderboard(votes.select(rng.permutation(size))).rows() == rows


def test_the_other_methods_keep_to_their_definitions():
    verdicts = make_world(0, WorldSettings(5, 6)).verdicts(0)
    for method in (Method.RAVEN, Method.FLAT):
        plain, thin = (gather(replace(verdicts, thin=thin), method).fit().scores for thin in (False, True))
        assert thin.tolist() == plain.tolist()
