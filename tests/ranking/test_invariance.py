"""Row order, sides and names carry no information, so they change no result."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranking.agreement import agreement
from ranking.errors import RankingError
from ranking.leaderboard import leaderboard
from ranking.methods import Method
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import swapped, vote_rows, votes

RENAMED = dict(zip("abcdefg", "zxyvwut", strict=True))


def disguised(rows, both_orders):
    """Shuffled, with sides swapped and with models, tasks and raters renamed."""
    rng, changed = random.Random(0), []
    for row in rows:
        pair, task, rater = (swapped(row) if both_orders or rng.random() < 0.5 else row).split()
        changed.append(f"{RENAMED[pair[0]]}{pair[1]}{RENAMED[pair[2]]} {hash_name(task)} {hash_name(rater)}")
    return rng.sample(changed, len(changed))


def hash_name(name):
    return f"{random.Random(name).random():.6f}"


def figures(rows, method, both_orders):
    try:
        board = leaderboard(votes(*rows, both_orders=both_orders), method)
    except RankingError:
        return {}
    return {
        row.model: (
            row.elo,
            row.ci_low,
            row.ci_high,
            row.rank,
            row.rank_low,
            row.rank_high,
            row.paper_elo or 0,
        )
        for row in board.standings
    }


@pytest.mark.parametrize("both_orders", [False, True])
@pytest.mark.parametrize("method", [Method.POOLED, Method.FLAT, Method.RAVEN, Method.CONSENSUS])
@given(data=st.data())
def test_scores_intervals_and_ranks(method, both_orders, data):
    rows = data.draw(vote_rows(both_orders))
    before, after = (
        figures(rows, method, both_orders),
        figures(disguised(rows, both_orders), method, both_orders),
    )
    assert before or method is Method.CONSENSUS
    assert set(after) == {RENAMED[model] for model in before}
    for model, expected in before.items():
        assert after[RENAMED[model]] == pytest.approx(expected, abs=0.01)


@given(vote_rows())
def test_agreement(rows):
    before, after = agreement(votes(*rows)), agreement(votes(*disguised(rows, False)))
    for name in ("alpha", "ci_low", "ci_high", "units", "identity_alpha", "fleiss_kappa", "raw_agreement"):
        assert getattr(after, name) == pytest.approx(getattr(before, name))
    assert sorted(p.kappa or 0 for p in after.cohen) == pytest.approx(
        sorted(p.kappa or 0 for p in before.cohen)
    )


def test_the_pair_bootstrap_is_seeded_whatever_the_row_order():
    verdicts = make_world(0, WorldSettings(models=5, tasks=6)).verdicts(0)
    boards = [
        leaderboard(c, "raven", bootstrap="pairs") for c in (verdicts, verdicts.select(slice(None, None, -1)))
    ]
    assert boards[0].document() == boards[1].document()
