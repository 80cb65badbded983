import csv
import io
import json
import shlex
from contextlib import suppress

import pytest
from django.urls import reverse

from accounts.errors import UserError
from annotation.people import invite
from annotation.simulation import simulate_votes
from annotation.studies import create_study
from catalog.aspects.built_in import BUILT_IN
from catalog.briefs import save_task
from catalog.clips import add_clip, open_model
from judging.models import Judge
from judging.sweeps import sweep_judges
from ranking.errors import RankingError
from reports.data import ProjectData
from reports.formats.data import document_json
from reports.items import ITEMS
from reports.options import Options
from reports.results import result
from tests.aspects.helpers import ratings
from tests.judging.helpers import judge_at, run
from tests.reports.test_report import numbers
from tests.support.catalog import draw_video, fill_project

TWO = ["flickering", "light_change"]


@pytest.fixture
def get(project):
    return lambda item, **options: document_json(
        result(ProjectData(project), ITEMS[item], Options.of(options))
    )


@pytest.fixture
def rater(project, server):
    fill_project(project, models=3, tasks=2)
    run(project, judge := judge_at(server, "rater", model="openai:open-model", mode="yes-no", aspects=TWO))
    return judge


@pytest.fixture
def study(project, rater):
    """Two people put the first-named model ahead on both aspects. The judge differs on the amount."""
    study = create_study(project, "main", protocol="all-pairs", aspects=TWO, four_choices=True, min_watch=0)
    for name in ("expert-1", "expert-2"):
        simulate_votes(invite(study, name), lambda task, left, right: "left" if left < right else "right")
    return study


def rows(document, table):
    return document["tables"][table]["rows"]


def test_ratings_rank_the_models_on_each_aspect_and_amounts_stay_out_of_the_overall(get, rater):
    def order(**options):
        return [row["model"][-1] for row in get("leaderboard", judge=["rater"], **options)["models"]]

    assert order() == order(aspect="flickering") == list("012")
    assert order(aspect="light_change") == list("210")
    overall, flicker, _ = rows(get("profile"), "models")
    assert list(overall.values())[1:] == list(flicker.values())[1:]


def test_the_profile_and_the_change_hold_the_mean_ratings(project, get, rater):
    rated = ratings(project, rater)

    def mean(model, aspect):
        return sum(score for (_, m, a), score in rated.items() if (m, a) == (model, aspect)) / 2

    for row in rows(get("profile"), "profiles"):
        assert row["score"] == pytest.approx(mean(row["model"], row["aspect"] or "flickering"))
    _, flicker, light = rows(get("change", model="model-02", against="model-00"), "change")
    assert flicker["change"] == pytest.approx(mean("model-02", "flickering") - mean("model-00", "flickering"))
    assert (flicker["reading"], light["reading"]) == ("worse", "more")


def test_clips_are_sorted_filtered_and_exported_as_a_file_that_imports_again(
    cli, get, project, rater, tmp_path
):
    scores = sorted(
        score for (*_, aspect), score in ratings(project, rater).items() if aspect == "flickering"
    )
    assert [row["score"] for row in rows(get("ratings", aspect="flickering"), "clips")] == scores
    asked = ("--aspect", "flickering", "--order", "highest", "--at-least", scores[2])
    exported = cli("export", "ratings", "trial", *asked).stdout
    assert [float(row["score"]) for row in csv.DictReader(io.StringIO(exported))] == scores[:1:-1]
    (tmp_path / "kept.csv").write_text(exported)
    cli(
        "import", "scores", "trial", tmp_path / "kept.csv", "--as", "kept", "--ratings", "--format", "json"
    ).json()
    assert ProjectData(project).judges["kept"].rates


def test_real_footage_is_one_more_model_even_on_tasks_of_its_own(project, get, rater, tmp_path):
    for task in (project.tasks.first(), save_task(project, "archive shot")):
        add_clip(task, open_model(project, "real"), draw_video(tmp_path / "real.mp4", 0.99, 7))
    run(project, rater)
    profile = get("profile", model="real")
    assert (rows(profile, "model")[0]["tasks"], "different tasks" in profile["notes"][-1]) == (2, True)
    assert rows(get("change", model="real", against="model-02"), "change")[0]["tasks"] == 1


def test_judges_are_held_against_a_study_aspect_by_aspect(project, server, get, rater, study):
    run(project, judge_at(server, "pairs", mode="four-way", aspects=TWO))
    found = {(row["judge"], row["aspect"]): row for row in get("aspect-accuracy")["aspects"]}
    for judge in ("rater", "pairs"):
        assert [found[judge, aspect]["a_pair"] for aspect in (None, *TWO)] == [0.5, 1, 0]
    assert (found["rater", None]["a_single"], found["pairs", None]["a_single"]) == (0.5, None)
    assert (found["rater", None]["people"], found["pairs", None]["pair_chance"]) == (1, 0.25)
    board = {row["judge"]: row for row in get("judges", aspect="flickering")["judges"]}
    assert (board["rater"]["a_single"], board["pairs"]["accuracy"]) == (1, 1)
    assert {row["aspect"] for row in rows(get("profile", judge=["pairs"]), "profiles")} == set(TWO)


def test_agreement_is_given_for_each_aspect(get, study):
    found = [(row["aspect"], row["alpha"], row["fleiss_kappa"]) for row in rows(get("agreement"), "aspects")]
    assert found == [("Freedom from flicker", 1, 1), ("Change of light and colour (amount)", 1, 1)]


def test_sweeps_set_judges_and_thresholds_side_by_side(project, get, rater, study):
    run(project, *sweep_judges(rater, [1], guidelines=True))
    swept = get("sweeps")
    settings = [(row["guidelines"], row["frames"], row["a_single"]) for row in rows(swept, "settings")]
    assert settings == [("full", 1, 0.5), ("full", 2, 0.5), ("short", 2, 0.5)]
    assert len(rows(swept, "thresholds")) == 3 * 7


@pytest.mark.slow
def test_every_result_copes_with_judges_of_other_aspects(project, server, get, study, owner_client):
    rating = {"model": "openai:open-model", "mode": "yes-no"}
    others = [
        judge_at(server, "amounts", aspects=["dynamic_degree"], **rating),
        judge_at(server, "pairs", mode="four-way", aspects=["tv_alignment"]),
    ]
    run(project, *others)
    overall = create_study(project, "overall", min_watch=0)
    simulate_votes(invite(overall, "expert-1"), lambda task, left, right: "left" if left < right else "tie")
    for item in ITEMS:
        for options in ({}, {"study": "overall"}, {"judge": ["amounts"]}, {"judge": ["pairs"]}):
            with suppress(UserError, RankingError):
                get(item, **options)
    assert get("judges", study="overall", judge=["amounts"])["judges"][0]["accuracy"] is None
    for item in ("profile", "change", "ratings", "aspect-accuracy", "sweeps"):
        assert (
            "Nothing to show" not in owner_client.get(reverse("reports:item", args=[project.pk, item])).text
        )


@pytest.mark.slow
def test_a_report_reproduces_its_ratings_results_from_its_files(cli, project, study, tmp_path, monkeypatch):
    cli("report", "trial", "--out", tmp_path, "--format", "json").json()
    project.delete(), Judge.objects.all().delete()
    monkeypatch.chdir(tmp_path)
    compared = set()
    for line in (tmp_path / "reproduce.sh").read_text().splitlines():
        command, _, target = line.partition(" > reproduced/")
        if line.startswith("vidjury import"):
            assert cli(*shlex.split(line)[1:]).returncode == 0
        elif target.startswith(("profile", "aspect-accuracy", "leaderboard-judges")):
            reported = json.loads((tmp_path / "json" / target).read_text())
            assert numbers(cli(*shlex.split(command)[1:]).json()) == pytest.approx(
                numbers(reported), abs=1e-6
            )
            compared.add(shlex.split(command)[2])
    assert compared == {"profile", "aspect-accuracy", "leaderboard"}


@pytest.mark.slow
def test_uve_bench_gives_its_generators_a_leaderboard_on_each_aspect(cli, get, public_data):
    cli("import", "votes", "trial", public_data / "uve-bench/annotations.json", "--as", "uve")
    assert {row["aspect"] for row in rows(get("profile"), "profiles")} == set(BUILT_IN)
    board = get("leaderboard", aspect="aesthetic_quality")
    assert (board["votes"], board["models"][-1]["model"]) == (193, "OpenSora1.2")
