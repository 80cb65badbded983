"""Judges, scorers and ensembles against people."""

import numpy as np
import polars as pl
import pytest
from django.urls import reverse
from scipy.stats import spearmanr

import vidjury
from annotation.records import study_votes
from judging.imported import store_imported
from judging.judges import add_judge
from judging.models import Verdict
from judging.results import judge_verdicts
from judging.runs import run_judges
from ranking.ensembles import split_tasks
from ranking.scorers import ClipScores


def rows(document, table):
    return document["tables"][table]["rows"]


def test_the_judge_leaderboard_is_that_of_the_exported_files_with_costs(project, scene, cli):
    votes, judges = study_votes(scene.study(protocol="all-pairs")), [scene.judge(0), scene.judge(2)]
    failed = Verdict.objects.filter(judge=judges[1]).order_by("pk").values_list("pk", flat=True)[:3]
    Verdict.objects.filter(pk__in=list(failed)).update(winner="unanswered")
    shown = cli(
        "judges",
        "trial",
        "--study",
        "experts",
        "--judge",
        "Judge-01",
        "--judge",
        "judge-03",
        "--format",
        "json",
    ).json()["judges"]
    expected = vidjury.compare(votes, *(judge_verdicts(project, j) for j in judges), both_orders=True).rows()
    assert [{key: row[key] for key in expected[0]} for row in shown] == expected
    assert {row["judge"]: (row["cost_per_thousand"], row["unanswered"]) for row in shown} == {
        "judge-01": (pytest.approx(40), 0),
        "judge-03": (pytest.approx(40 / 1.5**2), 3),
    }


def test_the_baseline_and_simulated_votes_are_labelled_in_every_file(project, small, owner_client):
    small.study()
    run_judges(project, [add_judge("pixels", model="baseline:pixels")])
    for name, format in [("ranks", "csv"), ("ranks", "tex"), ("ranks", "svg")]:
        text = owner_client.get(reverse("reports:file", args=[project.pk, "disagreement", name, format])).text
        assert all(word in text for word in ("Simulated", "Baseline", "pooled")), format


def test_a_scorers_dimensions_are_scaled_before_they_are_averaged():
    scores = np.array([0, 1, 0.8, 100, 0, 60])
    combined = ClipScores.combine(["t"] * 6, list("abcabc"), [""] * 6, list("xxxyyy"), scores)
    assert combined.ordering().by_model == pytest.approx({"a": 0.5, "b": 0.5, "c": 0.7})


def test_a_scorer_is_ranked_by_its_mean_scores_on_the_studys_tasks(project, scene, ask):
    votes = study_votes(scene.study(tasks=scene.tasks[:6], protocol="all-pairs"))
    skills = scene.world.skills * np.where(np.arange(10) < 6, 1, -9)[:, None]
    table = [
        (t.name, m.name, "", "", skills[i, j])
        for i, t in enumerate(scene.tasks)
        for j, m in enumerate(scene.models)
    ]
    frame = pl.DataFrame(table, ["task", "model", "clip", "aspect", "score"], orient="row")
    store_imported(project, "oracle", frame, source="scores.csv")
    board, (row,) = vidjury.rank(votes), ask("judges")["judges"]
    people = [board[model.name].elo for model in scene.models]
    assert row["srcc"] == pytest.approx(spearmanr(people, skills[:6].mean(axis=0)).statistic)
    score = {(task, model): value for task, model, *_, value in table}
    answers = [
        winner == ("model_a" if score[task, a] > score[task, b] else "model_b")
        for task, a, b, winner in votes.select("task", "model_a", "model_b", "winner").rows()
    ]
    assert row["accuracy"] == pytest.approx(np.mean(answers))
    assert rows(ask("ablations"), "rubrics")[0]["people: All"] == pytest.approx(row["srcc"])


def test_an_ensemble_scores_as_its_judges_do_together(scene, ask):
    scene.study(protocol="all-pairs"), scene.judge(0), scene.judge(1), scene.judge(2)
    found = {row["judges"]: row for row in rows(ask("ensembles"), "combinations")}
    assert len(found) == 7
    for members in (["judge-03"], ["judge-02", "judge-03"]):
        together = ask("disagreement", judge=members)["facts"]
        assert found[" + ".join(members)]["krcc"] == pytest.approx(together["krcc"])


def test_the_choice_keeps_to_its_budget_and_never_sees_the_held_out_votes(scene, ask):
    study = scene.study(protocol="all-pairs")
    scene.judge(0), scene.judge(1), scene.judge(2)
    before = rows(ask("ensembles", budget=50), "budget")
    assert max(row["cost_per_thousand"] for row in before) <= 50
    assert "budget" not in ask("ensembles", budget=1)["tables"]
    held_out = study.assignments.filter(task__name__in=split_tasks([task.name for task in scene.tasks])[1])
    for assignment in held_out.filter(vote__choice__in=["left", "right"]).select_related("vote"):
        assignment.vote.choice = "left" if assignment.vote.choice == "right" else "right"
        assignment.vote.save()
    study.annotators.update(stamp=1)
    after = rows(ask("ensembles", budget=50), "budget")
    assert [row["judges"] for row in after] == [row["judges"] for row in before]
    assert [row["srcc"] for row in after] == pytest.approx([-row["srcc"] for row in before])


def test_the_ablations_keep_modes_and_estimators_apart(project, scene, ask):
    board = vidjury.rank(study_votes(scene.study(protocol="all-pairs")))
    verdicts = judge_verdicts(project, scene.judge(0))
    scene.judge(2, mode="no-rubric")
    found, alone = ask("ablations"), {row["judge"]: row["srcc"] for row in ask("judges")["judges"]}
    assert {row["setting"]: row["people: All"] for row in rows(found, "rubrics")} == pytest.approx(
        {"Pairs, with the rubric": alone["judge-01"], "Pairs, without the rubric": alone["judge-03"]}
    )
    methods = ["bradley-terry", "confident-only", "full-trust", "raven", "pooled"]
    for row, method in zip(rows(found, "estimators"), methods, strict=True):
        theirs = vidjury.rank(verdicts, both_orders=True, method=method)
        expected = spearmanr(*([side[model].elo for model in board.models] for side in (board, theirs)))
        assert row["people: All"] == pytest.approx(expected.statistic)


def test_a_disputed_pair_opens_with_its_clips_votes_and_replies(project, small, ask, owner_client):
    small.study(), small.judge(0), small.judge(1)
    dispute = rows(ask("disagreement"), "pairs")[0]
    leads = [dispute[f"{side}: wins"] - dispute[f"{side}: losses"] for side in ("People", "Judges")]
    assert leads[0] >= 0
    assert np.sign(leads[0]) != np.sign(leads[1])
    options = {key: dispute[key] for key in ("task", "model", "against")}
    pair = ask("pair", **options)
    for table, side in [("votes", "People"), ("verdicts", "Judges")]:
        assert sum(row["winner"] == dispute["model"] for row in rows(pair, table)) == dispute[f"{side}: wins"]
    for row in rows(pair, "verdicts"):
        assert row["reply"] == {row["first"]: "better", "Tie": "similar"}.get(row["winner"], "worse")
    task, model = small.tasks[int(dispute["task"][-1])], small.models[int(dispute["model"][-1])]
    video = reverse("catalog:video", args=[project.pk, model.clips.get(task=task).pk])
    assert (
        f'data-left="{video}"'
        in owner_client.get(reverse("reports:item", args=[project.pk, "pair"]), options).text
    )


def test_a_copy_of_a_judge_is_neither_priced_nor_counted_again_in_ensembles(project, scene, cli):
    scene.study(protocol="all-pairs")
    scene.judge(0), scene.judge(0, "copy"), scene.judge(1)
    shown = cli("results", "ensembles", "trial", "--format", "json").json()
    assert [row["size"] for row in rows(shown, "combinations")] == [1, 1, 2]
    assert any("share its calls" in note for note in shown["notes"])
