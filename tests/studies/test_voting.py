from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import F

from accounts.errors import UserError
from annotation.errors import TooSoon
from annotation.models import Assignment, Undo, Vote
from annotation.people import change_annotator, invite
from annotation.records import finished, revisions, study_votes
from annotation.screens import screen
from annotation.studies import change_study
from annotation.voting import cast_vote, next_turn
from tests.support.studies import Voter


def let_time_pass(seconds):
    Assignment.objects.update(served=F("served") - timedelta(seconds=seconds))
    for annotator in {row.annotator for row in Assignment.objects.all()}:
        change_annotator(annotator)


def test_a_study_is_voted_to_its_end(study, voter):
    assert voter.finish() == 12
    assert voter.next() == {"done": True}
    votes = study_votes(study)
    assert set(votes["phase"]) == {"cold_start"}
    assert all(
        (a < b) == (winner == "model_a") for a, b, winner in votes["model_a", "model_b", "winner"].rows()
    )
    assert set(votes["winner"]) == {"model_a", "model_b"}
    assert finished(study) == {("expert-1", "task-000"), ("expert-1", "task-001")}


def test_the_pair_stays_until_it_is_answered(voter):
    assert voter.next() == voter.next()
    assert Assignment.objects.count() == 1


def test_the_same_vote_again_stores_nothing_and_another_conflicts(voter):
    first = voter.vote("left")
    following = voter.shown
    assert voter.post("votes", first, choice="left").json() == following
    assert voter.post("votes", first, choice="right").status_code == 409
    assert list(Vote.objects.values_list("choice", flat=True)) == ["left"]
    with pytest.raises(IntegrityError), transaction.atomic():
        Vote.objects.create(assignment_id=Vote.objects.get().pk, choice="tie")


@pytest.mark.parametrize(
    "body",
    [
        {"choice": "both_good"},
        {"choice": "up"},
        {"choice": "tie", "seconds": "NaN"},
        {},
        {"choice": "tie", "watched": 2},
    ],
)
def test_a_bad_vote_is_refused(voter, body):
    assert voter.post("votes", voter.shown["assignment"], **body).status_code == 400
    assert not Vote.objects.exists()


@pytest.mark.parametrize("assignment", ["1", "é", "A" * 87])
def test_an_unknown_assignment_is_refused(voter, assignment):
    assert "not one of your" in voter.post("votes", assignment, choice="tie").json()["detail"]


def test_four_choices_are_stored_as_given(make_study):
    voter = Voter(study := make_study(four_choices=True))
    assert voter.post("votes", voter.shown["assignment"], choice="tie").status_code == 400
    voter.vote("both_good"), voter.vote("both_bad")
    assert study_votes(study)["winner"].to_list() == ["both_good", "both_bad"]


def test_undo_asks_again_and_a_late_retry_does_not_bring_the_vote_back(study, voter):
    before = voter.shown
    first, second = voter.vote("left"), voter.vote("tie")
    assert voter.post("undo", first).status_code == 409
    for assignment in (second, first, first):
        assert voter.post("undo", assignment).status_code == 200
    assert (voter.shown["left"], voter.shown["right"]) == (before["left"], before["right"])
    assert voter.shown["assignment"] != first
    assert voter.post("votes", first, choice="left").status_code == 200
    assert study_votes(study).is_empty()
    assert voter.finish() == 12
    assert (Vote.objects.count(), Undo.objects.count(), len(study_votes(study))) == (14, 2, 12)


def test_undoing_the_last_vote_reopens_its_task(study, voter):
    last = [voter.vote() for _ in range(12)][-1]
    voter.post("undo", last)
    assert finished(study) == {("expert-1", "task-000")}
    assert voter.finish() == 1
    assert len(finished(study)) == 2


def test_a_vote_before_the_minimum_watch_time_is_refused(make_study):
    voter = Voter(make_study(min_watch=300))
    refused = voter.post("votes", voter.shown["assignment"], choice="left", seconds=400)
    assert refused.status_code == 400
    assert 0 < refused.json()["wait"] <= 300
    let_time_pass(300)
    voter.vote()
    assert voter.post("votes", voter.shown["assignment"], choice="left").status_code == 400
    voter.vote("skip")


def test_a_vote_on_a_preloaded_pair_is_not_too_soon(make_study):
    annotator = invite(make_study(min_watch=300), "expert-1")
    shown = screen(next_turn(annotator))
    with pytest.raises(TooSoon):
        cast_vote(annotator, shown.pair.assignment, "left", played=300)
    let_time_pass(600)
    with pytest.raises(UserError, match="at least 300 s"):
        cast_vote(annotator, shown.pair.assignment, "left", played=299)
    cast_vote(annotator, shown.pair.assignment, "left", played=300)
    cast_vote(annotator, shown.upcoming["left"].assignment, "tie", played=300, seconds=301, watched=0.5)
    assert Vote.objects.values_list("seconds", "watched").latest("pk") == (301, 0.5)


def test_a_paused_study_keeps_votes_on_their_way_and_a_closed_one_refuses(study, voter):
    shown = screen(next_turn(voter.annotator))
    change_study(study, status="paused")
    voter.vote("tie")
    assert voter.shown == {"done": True, "paused": True}
    assert voter.post("votes", shown.upcoming["tie"].assignment, choice="left").status_code == 200
    change_study(study, status="open")
    assignment = voter.next()["assignment"]
    change_study(study, status="closed")
    assert voter.post("votes", assignment, choice="left").status_code == 409
    assert voter.next() == {"done": True, "closed": True}
    assert Vote.objects.count() == 2


def test_a_skip_is_no_tie_and_a_broken_clip_is_not_shown_again(study, voter):
    broken = voter.shown["left"]
    voter.vote("broken_left", note="green frames")
    voter.vote("skip")
    while "left" in voter.shown:
        assert broken not in (voter.shown["left"], voter.shown["right"])
        voter.vote()
    assert study_votes(study)["winner"].to_list().count("unanswered") == 2
    assert len(study_votes(study)) == 1 + 3 + 6


def test_the_revision_follows_everything_that_changes_results(project, study, voter):
    seen = {revisions(project)[study.pk]}
    for change in (
        lambda: setattr(voter, "last", voter.vote()),
        lambda: voter.post("undo", voter.last),
        lambda: change_annotator(voter.annotator, excluded=True),
    ):
        change()
        assert revisions(project)[study.pk] not in seen
        seen.add(revisions(project)[study.pk])
    voter.next()
    assert revisions(project)[study.pk] in seen


def test_a_vote_takes_few_queries(voter, django_assert_max_num_queries):
    voter.vote("left")
    # Two of them begin and end the transaction. On PostgreSQL, one more holds off changes to the study.
    with django_assert_max_num_queries(7 + (connection.vendor == "postgresql")):
        voter.vote("left")
