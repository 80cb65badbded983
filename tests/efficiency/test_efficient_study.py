"""Protocol `efficient` keeps the promises of the others."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import httpx2
import pytest
from django.utils import timezone

from annotation import dealing, plans, turns
from annotation.exports import export_csv
from annotation.models import Vote
from annotation.people import change_annotator
from annotation.precision import nearness
from annotation.records import study_votes
from annotation.screens import screen
from annotation.studies import change_study
from annotation.voting import cast_vote, next_turn
from catalog import editing
from catalog.clips import set_excluded
from catalog.files.comparisons import to_comparisons
from catalog.models import Clip
from ranking.agreement import agreement
from reports.items import ITEMS
from tests.support.catalog import draw_video, fill_project
from tests.support.results import Scene
from tests.support.site import Site
from tests.support.studies import Voter


def restart():
    for cache in (turns._slot, plans.plan_of, dealing.shared_of):
        cache.cache_clear()


def pairs_of(voter):
    rows = voter.annotator.assignments.filter(vote__isnull=False, vote__undo__isnull=True)
    return [frozenset(clips) for clips in rows.values_list("left_clip", "right_clip")]


def finish_together(voters):
    while working := [voter for voter in voters if not voter.shown.get("done")]:
        for voter in working:
            voter.vote()


def test_annotators_share_a_budget_and_alpha_uses_the_overlap_alone(make_study):
    study = make_study(vote_budget=60)
    voters = [Voter(study, f"expert-{number}") for number in (1, 2, 3)]
    finish_together(voters)
    votes = study_votes(study)
    assert (len(votes), nearness(study).stop) == (60, "budget")
    assert all(len(set(pairs_of(voter))) == len(pairs_of(voter)) > 10 for voter in voters)
    assert 15 < (votes["winner"] == "model_a").sum() < 45  # The sides are random.
    overlap = votes.filter(phase="overlap")
    found = agreement(to_comparisons(votes))
    assert 0 < found.units == agreement(to_comparisons(overlap)).units
    assert f"{len(overlap)} votes of the random overlap" in found.notes[0]
    change_study(study, vote_budget=70)
    voters[0].next()
    assert voters[0].finish() == 10


def test_a_slow_fit_holds_up_no_vote_and_the_budget_still_holds(make_study, monkeypatch):
    monkeypatch.setattr(dealing, "SLOW_FIT", 0)
    study, release = make_study(vote_budget=90), Event()
    dealing._FITTER.submit(release.wait, 60)  # Every fit now waits behind this.
    voters = [Voter(study, f"expert-{number}") for number in (1, 2, 3)]
    shared = dealing.shared_of(plans.plan_of(study.pk, study.stamp))
    for voter in voters * 18:
        voter.vote()
    assert shared.kept.table.stale
    release.set()
    fitted, dealt = shared.coming.result(), sum(len(hand.pairs) for hand in study.hands.all())
    assert fitted.table.votes + fitted.table.out < dealt
    finish_together(voters)
    assert fitted.table.votes + fitted.table.out > dealt  # It took over, and caught up.
    assert len(study_votes(study)) == 90


def test_the_preloaded_pair_is_the_next_one_also_across_restarts(make_study):
    annotator = Voter(make_study()).annotator
    shown = screen(next_turn(annotator))
    for step in range(25):
        choice = ("left", "tie", "skip", "right")[step % 4]
        promised = shown.upcoming[choice]
        if step % 3 == 0:
            restart()
            assert screen(next_turn(annotator)) == shown
        shown = screen(cast_vote(annotator, shown.pair.assignment, choice))
        assert shown.pair == promised


def test_an_undone_pair_is_asked_again_and_a_resent_vote_is_stored_once(make_study):
    study = make_study(vote_budget=12)
    voter = Voter(study)
    for _ in range(4):
        before, answered = voter.shown, voter.vote("left")
        assert voter.post("votes", answered, choice="left").status_code == 200
        assert voter.post("undo", answered).status_code == 200
        assert (voter.shown["left"], voter.shown["right"]) == (before["left"], before["right"])
        voter.vote()
    voter.finish()
    assert (len(study_votes(study)), len(set(pairs_of(voter))), Vote.objects.count()) == (12, 12, 16)


def test_an_excluded_annotators_votes_are_made_up_for(make_study):
    study = make_study(vote_budget=20)
    careless = Voter(study, "careless")
    assert careless.finish("left") == 20
    other = Voter(study)
    assert other.shown["done"]
    change_annotator(careless.annotator, excluded=True)
    other.next()
    assert other.finish() == nearness(study).votes == 20


def test_the_votes_on_an_excluded_clip_are_made_up_for(make_study):
    study = make_study(vote_budget=30)
    voter = Voter(study)
    for _ in range(12):
        voter.vote()
    set_excluded(voter.annotator.assignments.get(position=1).left_clip, True, "Corrupt", "owner")
    set_excluded(voter.row.left_clip, True, "Corrupt", "owner")
    voter.next()
    voter.finish()
    assert len(study_votes(study)) == 30


@pytest.mark.parametrize("gone", ["clips", "a model's clips", "tasks", "model"])
def test_the_precision_is_the_leaderboards_when_votes_are_left_out(project, cli, gone):
    scene = Scene(project, models=6, tasks=15, annotators=2)
    scene.study(protocol="efficient", vote_budget=240)
    clips = {"clips": scene.clips[:9, :3].ravel(), "a model's clips": scene.clips[:, 0]}.get(gone, ())
    for clip in Clip.objects.filter(pk__in=clips):
        set_excluded(clip, True, "Corrupt", "owner")
    for row in {"tasks": scene.tasks[:5], "model": scene.models[:1]}.get(gone, ()):
        editing.set_hidden(row, True)
    status = cli("study", "status", project.name, "experts", "--format", "json").json()["precision"]
    board = cli("leaderboard", project.name, "--study", "experts", "--format", "json").json()["models"]
    assert (status["votes"], status["stop"]) == (sum(row["votes"] for row in board) / 2, None)
    reach = sum(row["ci_high"] - row["ci_low"] for row in board) / 2 / len(board)
    assert status["precision"] == pytest.approx(reach, rel=0.02)


def test_a_model_taken_out_of_the_study_keeps_its_votes_and_a_hidden_one_does_not(make_study):
    study, models = make_study(models=3, vote_budget=20), make_study.filled.models
    Voter(study).finish()
    change_study(study, models=models[1:])
    assert nearness(study).votes == 20
    change_study(study, status="closed")
    editing.set_hidden(models[0], True)
    assert nearness(study).votes == len(study_votes(study)) < 20
    editing.set_hidden(models[1], True)
    assert nearness(study) is None


def test_an_abandoned_hand_frees_its_part_of_the_budget(make_study):
    study = make_study(vote_budget=15)
    Voter(study, "walks-away")
    voter = Voter(study)
    assert voter.finish() < 15
    study.hands.update(created=timezone.now() - timedelta(hours=2))
    voter.next()
    voter.finish()
    assert len(study_votes(study)) == 15


def test_a_small_study_ends_with_its_pairs_and_a_broken_clip_is_not_shown_again(make_study):
    voter = Voter(make_study(models=4, tasks=2))
    broken = voter.row.left_clip_id
    voter.vote("broken_left")
    assert voter.finish() == 6 + 3
    assert sum(broken in pair for pair in pairs_of(voter)) == 1


def test_matched_samples_and_a_share_of_the_tasks(make_study):
    study = make_study(models=3, tasks=4, samples=2, sampling="matched", tasks_each=1)
    voters = [Voter(study, name) for name in "ab"]
    assert [voter.finish() for voter in voters] == [6, 6]
    assert study_votes(study).select("rater", "task").n_unique() == study_votes(study)["task"].n_unique() == 2


def test_models_may_join_be_hidden_and_be_merged_midway(make_study, project):
    study = make_study(models=5, tasks=6, vote_budget=60)
    voter, models = Voter(study), make_study.filled.models
    change_study(study, models=models[:4])
    voter.next()
    for _ in range(12):
        voter.vote()
    editing.set_hidden(models[0], True)
    editing.merge_model(models[2], models[1])
    change_study(study, models=models, aim="model", aim_model=models[4])
    voter.vote()
    seen = Vote.objects.count()
    assert voter.finish() > 6
    later = study.assignments.filter(position__gt=seen).values_list("left_model", "right_model")
    assert {pk for pair in later for pk in pair} >= {models[4].pk}
    assert models[0].pk not in {pk for pair in later for pk in pair}


def test_it_stops_by_itself_and_an_export_ranks_to_the_same_numbers(project, cli, tmp_path):
    study = Scene(project, models=8, tasks=15, annotators=2).study(protocol="efficient")
    restart()
    status = cli("study", "status", project.name, "experts", "--format", "json").json()["precision"]
    assert status["stop"] == "settled"
    assert status["votes"] < 2 * 15 * 28
    (tmp_path / "votes.csv").write_text(export_csv(study, False))
    board = cli("leaderboard", project.name, "--study", "experts", "--format", "json").json()
    assert cli("rank", tmp_path / "votes.csv", "--format", "json").json()["models"] == board["models"]
    reach = sum(row["ci_high"] - row["ci_low"] for row in board["models"]) / 16
    assert status["precision"] == pytest.approx(reach, rel=0.02)


def test_the_goal_is_set_by_command_and_api_and_mistakes_are_named(project, cli, api):
    models = fill_project(project, 4, 2).models
    create = ("study", "create", project.name, "main", "--format", "json")
    assert "need the protocol efficient" in cli(*create, "--budget", 9).stderr
    assert "Name the model" in cli(*create, "--protocol", "efficient", "--aim", "model").stderr
    assert "above zero" in cli(*create, "--protocol", "efficient", "--precision", "nan").stderr
    made = cli(*create, "--protocol", "efficient", "--top", 2, "--precision", 80).json()
    assert (made["aim"], made["top"], made["precision"]) == ("top", 2, 80)
    changed = cli(
        "study", "aim", project.name, "main", "--aim-model", models[1].name, "--format", "json"
    ).json()
    assert (changed["aim"], changed["aim_model"], changed["precision"]) == ("model", models[1].pk, None)
    url = f"/api/v1/projects/{project.pk}/studies/{made['id']}"
    assert api.patch(url, {"aim_model": 10**6}, format="json").status_code == 400
    assert api.patch(url, {"vote_budget": 5}, format="json").json()["vote_budget"] == 5
    assert api.get(f"{url}/precision").json() == {
        "votes": 0,
        "votes_needed": 5,
        "precision": None,
        "stop": None,
    }


@pytest.mark.slow
def test_every_result_either_reads_it_or_says_why_not(project, cli):
    scene = Scene(project, models=6, tasks=10, annotators=3)
    scene.study(protocol="efficient", limit=40)
    scene.judge(0)
    refused = {name: ran.stderr for name in ITEMS if (ran := cli("results", name, project.name)).returncode}
    assert not refused.keys() & {"leaderboard", "judges", "agreement", "methods", "corrected", "disagreement"}
    assert "efficient" in refused["convergence"]


@pytest.mark.slow
def test_annotators_on_two_servers_keep_one_budget_and_lose_no_vote(site, tmp_path):
    for model in range(6):
        for task in range(3):
            draw_video(tmp_path / "clips" / f"model-{model}" / f"task-{task}.mp4", model / 6, task)
    site.run("import", "clips", "trial", tmp_path / "clips")
    site.run("study", "create", "trial", "main", "--protocol", "efficient", "--budget", 90, "--min-watch", 0)
    tokens = [site.json("study", "invite", "trial", "main", f"expert-{n}")["token"] for n in range(4)]
    other = site.enter_context(Site(site.home))
    other.environment = site.environment
    urls = [each.serve() and each.url for each in (site, other)]

    def work(token):
        with httpx2.Client(
            headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False
        ) as client:
            shown, votes = client.get(f"{urls[0]}/api/v1/next").json(), 0
            while not shown.get("done"):
                vote = {"assignment": shown["assignment"], "choice": "left"}
                shown = client.post(f"{urls[votes % 2]}/api/v1/votes", json=vote).raise_for_status().json()
                votes += 1
            return votes

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(work, tokens)) == 90
    assert site.json("study", "status", "trial", "main")["precision"]["votes"] == 90
