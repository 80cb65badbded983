import itertools
from dataclasses import replace

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given

from ranking.agreement import agreement, alpha_matrix, reliability
from ranking.comparisons import Comparisons
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import vote_rows, votes

VOTES = make_world(0, WorldSettings(models=5, tasks=6, careless_annotators=1)).votes(0)


def coded(comparisons):
    """The exported matrix as coders × units."""
    codes = {"model_a": 0, "model_b": 1, "tie": 2, "": np.nan}
    return np.array([[codes[cell] for cell in row[6:]] for row in alpha_matrix(comparisons)[1]]).T


@given(vote_rows())
def test_another_package_gets_the_same_alpha_from_the_exported_matrix(rows):
    alpha = agreement(c := votes(*rows)).alpha
    assume(alpha is not None)
    assert alpha == pytest.approx(krippendorff.alpha(coded(c), level_of_measurement="nominal"))


def test_the_kappas_follow_their_textbook_formulas():
    table, result = coded(VOTES), agreement(VOTES)
    observed = np.mean([(a == b).mean() for a, b in itertools.combinations(table, 2)])
    chance = sum((table == value).mean() ** 2 for value in range(3))
    assert (result.raw_agreement, result.fleiss_kappa) == pytest.approx(
        (observed, (observed - chance) / (1 - chance))
    )
    for pair, (a, b) in zip(result.cohen, itertools.combinations(table, 2), strict=True):
        chance = sum((a == value).mean() * (b == value).mean() for value in range(3))
        assert pair.kappa == pytest.approx(((a == b).mean() - chance) / (1 - chance))


def test_leaving_each_annotator_out_finds_the_careless_one():
    sparse = VOTES.select(np.random.default_rng(0).random(len(VOTES)) < 0.6)
    annotators = agreement(sparse).annotators
    for index, annotator in enumerate(annotators):
        assert annotator.alpha_without == pytest.approx(
            reliability(sparse.select(sparse.rater != index)).alpha
        )
    assert max(annotators, key=lambda row: row.alpha_without) is annotators[-1]


def test_identity_alpha_is_the_mean_over_shuffles():
    c = make_world(0, WorldSettings(models=2, tasks=12, annotators=3)).votes(0)
    rng = np.random.default_rng(0)
    moved = (rng.permutation(len(c)) for _ in range(400))
    shuffles = [replace(c, task=c.task[order], rater=c.rater[order]) for order in moved]
    expected = np.mean([krippendorff.alpha(coded(each), level_of_measurement="nominal") for each in shuffles])
    assert agreement(c).identity_alpha == pytest.approx(expected, abs=0.02)


def test_favouring_one_model_independently_scores_the_same_on_both():
    wins = np.random.default_rng(0).choice(["a>b", "a<b"], 3000, p=[0.9, 0.1])
    result = agreement(votes(*(f"{win} t{i // 5} r{i % 5}" for i, win in enumerate(wins))))
    assert (result.alpha, result.identity_alpha) == pytest.approx((0.64, 0.64), abs=0.04)


def test_the_interval_covers_and_is_never_a_point():
    levels, settings = np.array([1.0, 0]), WorldSettings(models=2, annotators=3)
    truth = reliability(make_world(0, replace(settings, tasks=30_000), levels).votes(0)).alpha
    results = [
        reliability(make_world(n, replace(settings, tasks=60), levels).votes(n)) for n in range(1, 201)
    ]
    assert 0.91 <= np.mean([result.ci_low <= truth <= result.ci_high for result in results]) <= 0.985
    unanimous = agreement(votes("a>b t 1", "a>b t 2", "a>b u 1", "a>b u 2"))
    assert unanimous.ci_low < 0.3 < unanimous.alpha == unanimous.ci_high == 1


def test_nobody_agrees_with_themselves():
    result = agreement(votes("a>b t 1", "b<a t 1", "a>b u 2", "a?b u 1"))
    assert (result.alpha, result.units, result.undefined) == (
        None,
        0,
        "no two annotators voted on the same pair",
    )


def test_votes_without_annotators_come_from_different_people():
    c = votes("a>b t", "b<a t", "a<b u", "a=b u")
    assert agreement(c).alpha == pytest.approx(krippendorff.alpha(coded(c), level_of_measurement="nominal"))


def test_other_samples_are_other_units():
    clips = {"first_clip": ["a0", "b0", "a1"], "second_clip": ["b0", "a0", "b1"]}
    c = Comparisons.from_names(list("aba"), list("bab"), [0, 1, 1], rater=list("123"), **clips)
    assert (agreement(c).units, agreement(c).raw_agreement) == (1, 1)


def test_only_the_cold_start_counts_where_there_is_one():
    cold = (VOTES.task < 2) & (VOTES.rater > 0)
    result = agreement(replace(VOTES, cold_start=cold))
    assert result.alpha == agreement(VOTES.select(cold)).alpha
    assert [(row.votes, row.units) for row in result.annotators[:2]] == [(60, 0), (60, 20)]


def test_each_aspect_has_its_own_alpha():
    same = [f"{row} t{task} {who} flickering" for task, row in enumerate(["a>b", "a<b"]) for who in "12"]
    c = votes(*same, "a>b t0 1 light_change", "a<b t0 2 light_change")
    assert [(row.aspect, row.alpha) for row in agreement(c).aspects] == [
        ("flickering", 1),
        ("light_change", -0.5),
    ]
    assert agreement(c, aspect="flickering").alpha == 1


def test_side_bias_is_measured_on_the_screen_side():
    rows = [
        f"{row} t{task} {who}"
        for task in range(10)
        for row, who in [("a>b", 1), ("b>a", 1), ("a>b", 2), ("b<a", 2)]
    ]
    biased, fair = (row.left_share for row in agreement(votes(*rows)).annotators)
    assert (biased.value, biased.excludes(0.5), fair.value, fair.excludes(0.5)) == (1, True, 0.5, False)
