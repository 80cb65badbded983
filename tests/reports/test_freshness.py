"""Results are cached, and must never outlive the data that they came from."""

from django.db import connection
from django.db.models import Q
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.people import change_annotator, invite
from annotation.screens import screen
from annotation.voting import cast_vote, next_turn, undo_vote
from catalog.briefs import save_task
from catalog.clips import set_excluded
from catalog.editing import merge_model, rename, set_hidden
from tests.support.results import Scene


def names(board):
    return {row["model"] for row in board["models"]}


def test_a_vote_an_undo_and_an_exclusion_show_at_once(small, ask):
    study = small.study(limit=12)
    assert ask("leaderboard")["votes"] == 24
    newcomer = invite(study, "expert-3")
    assignment = screen(next_turn(newcomer)).pair.assignment
    cast_vote(newcomer, assignment, "left")
    assert ask("leaderboard")["votes"] == ask("agreement")["votes"] == 25
    assert "expert-3" in {row["annotator"] for row in ask("convergence")["tables"]["stops"]["rows"]}
    undo_vote(newcomer, assignment)
    assert ask("leaderboard")["votes"] == 24
    change_annotator(study.annotators.get(name="expert-1"), excluded=True)
    assert ask("leaderboard")["votes"] == 12
    assert {row["annotator"] for row in ask("convergence")["tables"]["stops"]["rows"]} == {"expert-2"}


def test_an_excluded_clip_leaves_peoples_results_as_it_leaves_judges(small, ask):
    study = small.study(limit=12)
    clip = study.assignments.filter(vote__isnull=False).first().left_clip
    on_it = study.assignments.filter(Q(left_clip=clip) | Q(right_clip=clip), vote__isnull=False).count()
    for excluded in (False, True, False):
        set_excluded(clip, excluded, "blank", "expert-1")
        assert ask("leaderboard")["votes"] == 24 - on_it * excluded


def test_a_rename_a_merge_and_a_hidden_model_show_at_once(small, ask):
    small.study(), small.judge(0)

    def ranked():
        found = names(ask("leaderboard"))
        assert names(ask("leaderboard", judge=["judge-01"])) == found
        assert ask("judges")["judges"][0]["models"] == len(found)
        return found

    assert len(ranked()) == 4
    rename(small.models[0], "renamed")
    assert "renamed" in ranked()
    merge_model(small.models[1], small.models[0])
    assert ranked() == {"renamed", "model-02", "model-03"}
    merge_model(small.models[1], None)
    set_hidden(small.models[3], True)
    assert ranked() == {"renamed", "model-01", "model-02"}


def test_a_new_tag_and_an_edited_rubric_show_at_once(project, small, ask):
    small.study(), small.judge(0)
    assert ask("leaderboard", tag=["D=1"])["tasks"] == 2
    assert ask("leaderboard", judge=["judge-01"])["tasks"] == 5
    save_task(project, small.tasks[0].name, tags={"D": "1"}, rubric="Another rubric.")
    assert ask("leaderboard", tag=["D=1"])["tasks"] == 3
    board = ask("leaderboard", judge=["judge-01"])
    assert board["tasks"] == 4
    assert "Left out 12 answers on a clip or rubric that has since changed." in board["notes"]


def test_queries_do_not_grow_with_the_project(owner_client, project):
    def queries():
        owner_client.get(address := reverse("reports:item", args=[project.pk, "judges"]))
        with CaptureQueriesContext(connection) as captured:
            assert "Agreement with people" in owner_client.get(address).text
        return len(captured)

    first = Scene(project, models=3, tasks=2, annotators=1, judges=1)
    first.study("first"), first.judge(0, "first")
    few = queries()
    more = Scene(project, models=5, tasks=5, annotators=3, judges=3)
    more.study("more", more.tasks, limit=5), more.judge(0), more.judge(1), more.judge(2)
    assert queries() == few
