"""The leaderboard corrected by people."""

from dataclasses import replace

import numpy as np
import pytest

from annotation.choosing import choose_tasks
from ranking.design.correction import correct
from ranking.errors import RankingError
from ranking.world import WorldSettings, make_world
from tests.support.results import Scene

SETTINGS = WorldSettings(models=6, tasks=100)


def corrected(world, tasks=15):
    return correct(world.votes(0).only(tasks=world.tasks[:tasks]), world.verdicts(0))


def test_biased_judges_narrow_the_intervals_and_their_bias_cancels():
    errors, worth, shifts = [], [], []
    for seed in range(8):
        world = make_world(seed, SETTINGS)
        fair = corrected(world)
        world.judges.views[:, :, 0] += 1.5
        found = corrected(world)
        errors.append([world.error(found.corrected.values), world.error(found.people.values)])
        worth.append(found.worth)
        shifts.append(
            [found.corrected.values[0] - fair.corrected.values[0], found.judges[0] - fair.judges[0]]
        )
    assert np.mean(errors, axis=0)[0] < 0.75 * np.mean(errors, axis=0)[1]
    assert min(worth) > 1.5
    assert abs(np.mean(shifts, axis=0)[0]) < np.mean(shifts, axis=0)[1] / 3


def test_it_narrows_an_efficient_studys_intervals_too():
    world = make_world(0, SETTINGS)
    votes = replace(world.votes(0).only(tasks=world.tasks[:20]), thin=True)
    assert correct(votes, replace(world.verdicts(0), thin=True)).worth > 1.5


def test_judges_that_know_nothing_new_change_little_or_nothing():
    assert corrected(make_world(0, WorldSettings(6, 100, judge_sd=30))).worth == pytest.approx(1, abs=0.1)
    everywhere = corrected(make_world(0, SETTINGS), tasks=100)
    assert everywhere.corrected.values.tolist() == everywhere.people.values.tolist()
    with pytest.raises(RankingError, match="needs 5 tasks"):
        corrected(make_world(0, SETTINGS), tasks=4)


def test_it_says_when_the_sample_is_not_known_to_be_random_and_leaves_the_reference_alone(project, cli):
    scene = Scene(project, models=4, tasks=15, annotators=2)
    scene.study("drawn", tasks=choose_tasks(project, sample=6))
    scene.study("picked", tasks=scene.tasks[:6])
    scene.judge(0)

    def ask(item, study):
        return cli("results", item, project.name, "--study", study, "--format", "json").json()

    drawn, picked, before = ask("corrected", "drawn"), ask("corrected", "picked"), ask("judges", "drawn")
    assert (drawn["random_sample"], picked["random_sample"]) == (True, False)
    assert "valid only if" in picked["notes"][0]
    alone = {row["model"]: row["elo"] for row in ask("leaderboard", "drawn")["models"]}
    assert {row["model"]: row["people"] for row in drawn["models"]} == pytest.approx(alone)
    scene.judge(2)
    assert ask("corrected", "drawn")["models"] != drawn["models"]
    after = next(row for row in ask("judges", "drawn")["judges"] if row["judge"] == "judge-01")
    assert after["srcc"] == before["judges"][0]["srcc"]
