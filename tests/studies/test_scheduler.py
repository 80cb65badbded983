from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from ranking.comparisons import Outcome
from ranking.davidson import fit_votes
from ranking.errors import RankingError
from ranking.scheduling.cold_start import cold_start
from ranking.scheduling.constants import Constants, read_constants
from ranking.scheduling.convergence import convergence
from ranking.scheduling.ratings import rate, trueskill
from ranking.scheduling.strata import stratified_sample
from ranking.scheduling.task import Answer, Stop, replay, start
from ranking.world import WorldSettings, make_world

GAME = trueskill.TrueSkill(5, 5 / 6, 5 / 12, 5 / 600, 0.1)
ratings = st.tuples(st.floats(2, 8), st.floats(0.1, 0.9))


def run(world, task, constants=None):
    n, rng = len(world.models), np.random.default_rng(task)
    first = state = start(n, cold_start(range(n), 4, task), constants or Constants(), seed=task)
    while pair := state.next_pair:
        outcome = Outcome(int(world.annotators.answer(0, task, *pair, rng)))
        state = state.after(Answer(*pair, outcome, state.in_opening))
    return first, state


@given(ratings, ratings, st.booleans())
def test_the_update_is_the_packages(a, b, drawn):
    expected = trueskill.rate_1vs1(GAME.create_rating(*a), GAME.create_rating(*b), drawn, env=GAME)
    assert np.allclose(rate(a, b, drawn, Constants()), [(r.mu, r.sigma) for r in expected], atol=1e-9)


@pytest.mark.parametrize("drawn", [True, False])
def test_an_extreme_upset_leaves_finite_ratings(drawn):
    assert np.isfinite(rate((-90, 0.01), (90, 0.01), drawn, Constants(beta=0.01))).all()


@given(st.integers(2, 30), st.integers())
def test_in_the_cold_start_each_model_meets_four_others(n, seed):
    pairs = cold_start(range(n), 4, seed)
    assert len({frozenset(pair) for pair in pairs}) == len(pairs)
    assert Counter(model for pair in pairs for model in pair) == dict.fromkeys(range(n), min(4, n - 1))


def test_a_newcomer_gets_its_own_cold_start():
    before = cold_start(range(10), 4, 0)
    after = cold_start(range(11), 4, 0, before)
    assert after[:20] == before
    assert [10 in pair for pair in after[20:]] == [True] * 4


def test_pairs_and_the_stop_follow_the_papers_rules_written_naively():
    first, last = run(make_world(0, WorldSettings(tasks=1)), 0)
    rated, votes, asked, previous, rankings = [GAME.create_rating()] * 20, Counter(), set(), (), []

    def worth(i, j):
        closeness = np.exp(-abs(rated[i].mu - rated[j].mu) / (25 / 6))
        coverage, repeat = 1 / (1 + votes[i]) + 1 / (1 + votes[j]), len({i, j} & set(previous)) / 2
        return 1.2 * (rated[i].sigma + rated[j].sigma) + closeness + 0.6 * coverage - 0.8 * repeat

    for count, (i, j, outcome, cold, _) in enumerate(last.answers, 1):
        assert cold == (count <= 40)
        if not cold:
            best = max(worth(*pair) for pair in combinations(range(20), 2) if pair not in asked)
            assert worth(i, j) == pytest.approx(best, abs=1e-9)
        a, b = (j, i) if outcome == Outcome.SECOND else (i, j)
        rated[a], rated[b] = trueskill.rate_1vs1(rated[a], rated[b], outcome == Outcome.TIE, env=GAME)
        votes.update(previous := (i, j))
        asked.add((i, j))
        settled = False
        if count > 40 and count % 10 == 0:
            rankings.append(fit_votes(*list(zip(*last.answers[:count], strict=True))[:3], 20))
            stable = [spearmanr(x, y).statistic > 0.95 for x, y in combinations(rankings[-3:], 2)]
            settled = stable == [True] * 3 and np.mean([r.sigma for r in rated]) <= 0.3
        assert settled == (count == len(last.answers))
    points = convergence(first, last.answers)
    assert points[-1].srcc == pytest.approx(spearmanr(*rankings[-2:]).statistic)
    assert [point.votes for point in points if point.srcc is not None] == list(range(60, len(points) + 1, 10))


def test_nine_in_ten_tasks_of_the_reference_world_converge_and_replay_alike():
    world = make_world(1, WorldSettings(tasks=40))
    runs = [run(world, task) for task in range(40)]
    assert sum(last.stop == Stop.CONVERGED and last.unasked.any() for _, last in runs) >= 36
    again = replay(runs[0][0], runs[0][1].answers)
    assert (again.stop, *again.mu, *again.sigma) == (runs[0][1].stop, *runs[0][1].mu, *runs[0][1].sigma)


def test_few_models_run_out_of_pairs():
    _, last = run(make_world(0, WorldSettings(models=7, tasks=1)), 0)
    assert (last.stop, len(last.answers)) == (Stop.EXHAUSTED, 21)


@pytest.mark.parametrize(
    "given", [{"gamma": 1}, {"beta": 0}, {"beta": "x"}, {"mu": "nan"}, {"refit_every": 2.5}]
)
def test_a_bad_constant_is_named(given):
    with pytest.raises(RankingError, match=next(iter(given))):
        read_constants(given)


@given(st.integers(0, 1000), st.integers(1, 150))
def test_a_stratified_sample_keeps_every_mix(seed, size):
    rng = np.random.default_rng(seed)
    strata = [
        tuple(map(str, levels)) for levels in rng.binomial([2, 1, 1, 1], [0.7, 0.5, 0.4, 0.2], (150, 4))
    ]
    sample = [strata[place] for place in set(stratified_sample(strata, size, seed))]
    assert len(sample) == size
    assert all(abs(sample.count(kind) - count * size / 150) < 1 for kind, count in Counter(strata).items())
    for whole, part in zip(zip(*strata, strict=True), zip(*sample, strict=True), strict=True):
        assert all(abs(part.count(level) - whole.count(level) * size / 150) < 1.5 for level in set(whole))
