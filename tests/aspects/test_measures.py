from math import exp

import numpy as np
import pytest

import vidjury
from ranking.aspect_accuracy import balanced
from ranking.comparisons import Comparisons, Outcome
from ranking.ratings import pair_chances, pair_choices, single_chances, single_credits

WORKED = [
    ("model_a", 0.51, 0.50, 1),
    ("model_a", 0.50, 0.50, 0),
    ("model_a", 0.20, 0.90, 0),
    ("model_b", 0.20, 0.90, 1),
    ("model_b", 0.90, 0.90, 0),
    ("both_good", 0.80, 0.95, 1),
    ("both_good", 0.70, 0.90, exp(-1)),
    ("both_good", 0.70, 0.60, exp(-3)),
    ("both_bad", 0.40, 0.00, 1),
    ("both_bad", 0.10, 0.50, exp(-1)),
    ("both_bad", 0.60, 0.90, exp(-7)),
]


def compare(cases):
    votes = [{"task": i, "model_a": "a", "model_b": "b", "winner": case[0]} for i, case in enumerate(cases)]
    scores = (
        {"task": i, "model": model, "score": score}
        for i, case in enumerate(cases)
        for model, score in zip("ab", case[1:3], strict=True)
    )
    return vidjury.compare(votes, scores)


@pytest.mark.parametrize("case", WORKED)
def test_a_single_matches_a_worked_example(case):
    assert compare([case]).judges[0].a_single.value == pytest.approx(case[3])


def test_a_single_is_the_mean_over_labels_and_leaves_plain_ties_out():
    found = compare([*WORKED, ("tie", 0.5, 0.5, None)]).judges[0].a_single
    assert (found.value, found.count) == (pytest.approx(np.mean([case[3] for case in WORKED])), len(WORKED))
    assert found.ci_low < found.value < found.ci_high


def test_the_overall_rating_needs_every_aspect_of_quality_and_ignores_amounts():
    votes = [{"task": task, "model_a": "a", "model_b": "b", "winner": "model_a"} for task in "tu"]
    scores = [("task", "model", "aspect", "score"), ("u", "a", "look", 0.1), ("u", "b", "look", 0.2)]
    scores += [("u", "b", "motion", 0.9), ("t", "a", "look", 0.6), ("t", "b", "look", 0.5)]
    scores += [("t", "a", "light_change", 0), ("t", "b", "light_change", 1)]
    found = vidjury.compare(votes, scores).judges[0].a_single
    assert (found.value, found.count) == (1, 1)


def test_scores_on_another_scale_are_scaled_and_that_is_said():
    board = compare([("both_good", 100, 90), ("both_bad", 0, 50)])
    assert board.judges[0].a_single.value == pytest.approx((1 + exp(-1)) / 2)
    assert any("outside 0 to 1" in note for note in board.notes)


@pytest.mark.parametrize(
    ("first", "second", "choice"),
    [
        (0.90, 0.85, Outcome.FIRST),
        (0.90, 0.86, Outcome.BOTH_GOOD),
        (0.80, 0.80, Outcome.BOTH_GOOD),
        (0.79, 0.81, Outcome.SECOND),
        (0.61, 0.60, Outcome.FIRST),
        (0.60, 0.60, Outcome.TIE),
        (0.41, 0.39, Outcome.FIRST),
        (0.40, 0.36, Outcome.BOTH_BAD),
        (0.10, 0.30, Outcome.SECOND),
        (np.nan, 0.3, Outcome.UNANSWERED),
    ],
)
def test_two_ratings_become_a_choice(first, second, choice):
    assert pair_choices(np.array([first]), np.array([second])).tolist() == [choice]


@pytest.mark.parametrize("label", [Outcome.FIRST, Outcome.BOTH_GOOD, Outcome.BOTH_BAD])
def test_chance_is_what_random_ratings_get(label):
    labels, ratings = np.full(200_000, label), np.random.default_rng(0).random((2, 200_000))
    assert single_credits(labels, *ratings).mean() == pytest.approx(single_chances(labels)[0], abs=0.004)
    assert (pair_choices(*ratings) == label).mean() == pytest.approx(pair_chances(labels)[0], abs=0.003)


def test_the_balanced_subset_thins_only_preferences_whatever_the_order_of_rows():
    outcomes = np.repeat([0, 1, 3, 4, 5], [30, 4, 10, 6, 3])
    tasks, kept = np.arange(len(outcomes)).astype(str), []
    for order in (slice(None), slice(None, None, -1)):
        votes = Comparisons.from_names(["a"] * 53, ["b"] * 53, outcomes[order], task=list(tasks[order]))
        kept.append(votes.select(balanced(votes)))
    assert np.bincount(kept[0].outcome).tolist() == [10, 4, 0, 10, 6]
    assert kept[0].tasks == kept[1].tasks
