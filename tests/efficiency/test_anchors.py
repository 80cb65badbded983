"""The paper's choice of anchors, and its experiment."""

import numpy as np
import pytest
from scipy.stats import rankdata, spearmanr

from ranking.davidson import fit_tasks
from ranking.design.anchors import Anchors, staleness
from ranking.design.insertion import Jury, split_trials
from ranking.methods import Method
from ranking.world import WorldSettings, make_world
from tests.support.results import Scene


def test_the_anchors_are_the_most_reliable_of_each_tier():
    verdicts = make_world(0, WorldSettings(15, 12)).verdicts(0)
    parts = [verdicts, *(verdicts.only(raters=[name]) for name in verdicts.raters)]
    jury, *alone = (rankdata(-fit_tasks(part).scores.round(6), axis=1).T for part in parts)
    rho = np.array([[spearmanr(a, b).statistic for a, b in zip(own, jury, strict=True)] for own in alone])
    expected, anchors = rho.mean(axis=0) - rho.std(axis=0), Jury(verdicts).anchors(1)
    assert anchors.reliability == pytest.approx(expected)
    tiers = np.argsort(-Jury(verdicts).scores(Jury(verdicts).together)).reshape(5, 3)
    assert anchors.on() == [tier[expected[tier].argmax()] for tier in tiers]
    assert anchors.on(np.arange(15) != anchors.on()[0])[0] == anchors.tiers[0][1]
    assert Jury(verdicts.only(raters=verdicts.raters[:2])).anchors(2).reliability is None


def test_five_models_added_to_fifteen_take_the_papers_numbers_of_pairs():
    jury = Jury(make_world(0, WorldSettings(20, 4)).verdicts(0), Method.RAVEN)
    trials = split_trials(jury, jury.pool())
    assert {(trial.each, round(190 * trial.pairs)) for trial in trials} == {(1, 130), (2, 155)}
    settings = [(trial.judges, trial.by_reliability, len(trial.scores)) for trial in trials[:4]]
    assert settings == [(1, False, 30), (2, False, 30), (3, False, 10), (3, True, 10)]


def test_anchors_go_stale_when_new_models_fill_a_tier():
    anchors, names = Anchors([[0, 1], [2, 3], [4, 5], [6, 7], [8, 9]], 1, None), list("abcdefghijkl")
    pool = -np.arange(10.0)
    assert staleness(anchors, np.append(pool, [-4.5, np.nan]), names) == ""
    assert "tier 1, with k, l, has no anchor" in staleness(
        Anchors([t[::-1] for t in anchors.tiers], 1, None), np.append(pool, [2, 1]), names
    )


@pytest.mark.slow
def test_the_experiment_runs_on_a_finished_run(project, cli):
    scene = Scene(project, models=8, tasks=6, annotators=1)
    scene.study(tasks=scene.tasks[:4])
    for index in range(3):
        scene.judge(index)
    rows = cli("results", "anchor-splits", project.name, "--format", "json").json()["tables"]["splits"][
        "rows"
    ]
    assert len(rows) == 8
    assert all(0.5 < row["full"] <= 1 and 0 < row["people"] <= 1 for row in rows)
