"""The planner's page, API and command."""

import numpy as np
import pytest

from annotation.exports import export_csv
from ranking.design.field import Field
from ranking.design.goal import Goal
from ranking.design.planner import forecast
from ranking.design.rehearsal import Spreads
from ranking.design.scenario import Scenario
from ranking.design.trials import efficient_study, oracle_of
from ranking.elo import ELO_PER_UNIT
from ranking.pooled import fit_pooled
from ranking.world import WorldSettings, make_world
from tests.support.results import Scene


@pytest.mark.slow
def test_the_forecast_is_near_what_a_study_then_takes():
    end = next(c for c in forecast(Scenario(10, 60), Spreads()) if c.protocol == "efficient").end
    field, found = Field.complete(60, 10), []
    for seed in range(3):
        people = make_world(seed, WorldSettings(10, 60)).annotators
        votes = efficient_study(field, 5, oracle_of(people, seed), seed, Goal())
        found.append(
            [len(votes), ELO_PER_UNIT * fit_pooled(votes.tally(field)).uncertainty().margins().mean()]
        )
    assert np.mean(found, axis=0) == pytest.approx([end.answers, end.precision], rel=0.3)


def test_the_page_api_and_command_give_one_answer(project, owner_client, api, cli, tmp_path):
    study = Scene(project, models=8, tasks=10, annotators=1).study()
    (tmp_path / "pilot.csv").write_text(export_csv(study, False))
    query = "tasks=100&annotators=2&seconds=36&pilot=experts"
    answer = api.get(f"/api/v1/projects/{project.pk}/planner?{query}").json()
    options = "--tasks", 100, "--annotators", 2, "--seconds", 36, "--pilot", tmp_path / "pilot.csv"
    assert cli("simulate", *options, "--plot", tmp_path / "out", "--format", "json").json() == answer
    assert len(list((tmp_path / "out").iterdir())) == 4
    assert answer["spreads"] != vars(Spreads())
    rows = {row["protocol"]: row for row in reversed(answer["tables"]["people"]["rows"])}
    assert [rows["all-pairs"][key] for key in ("votes", "hours", "dollars")] == [5600, 56, 2240]
    assert rows["efficient"]["votes"] < rows["raven"]["votes"]
    page = f"/projects/{project.pk}/planner/"
    assert "5,600" in owner_client.get(f"{page}?{query}").text
    assert "5,600" in owner_client.get(f"{page}people/?{query}").text
    assert b"Expert-hours" in owner_client.get(f"{page}people/chart.svg?{query}").content
    assert f"{page}people/" in owner_client.get(f"/projects/{project.pk}/studies/new/").text


def test_numbers_out_of_range_are_refused(project, owner_client, api, cli):
    assert "Models must be from 2 to 100" in cli("simulate", "--models", 1).stderr
    assert "Seconds for a vote" in cli("simulate", "--seconds", "nan").stderr
    assert owner_client.get(f"/projects/{project.pk}/planner/?tasks=0").status_code == 400
    assert api.get(f"/api/v1/projects/{project.pk}/planner?pilot=none").status_code == 400


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [Scenario(2, 1, 1, 1), Scenario(3, 4, 50, 9), Scenario(100, 5000)])
def test_every_curve_falls_at_the_extremes(scenario):
    for curve in forecast(scenario, Spreads(0.05, 0.05, 0.05, 5) if scenario.models == 3 else Spreads()):
        widths = [point.precision for point in curve.points]
        assert np.isfinite(widths).all()
        assert widths == sorted(widths, reverse=True)
