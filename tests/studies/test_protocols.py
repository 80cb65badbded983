import random

import polars as pl
import pytest

from accounts.errors import UserError
from annotation.check_pairs import add_check_pair
from annotation.history import histories
from annotation.models import Vote
from annotation.people import change_annotator, invite
from annotation.records import endings_of, study_votes
from annotation.screens import screen
from annotation.simulation import simulate_votes
from annotation.studies import change_study, create_study
from annotation.voting import cast_vote, next_turn, undo_vote
from catalog.briefs import save_task
from catalog.clips import set_excluded
from catalog.revision import changing
from tests.support.catalog import fill_project
from tests.support.studies import Voter


def by_name(task, left, right):
    return "left" if left < right else "right"


def pairs(votes):
    return [(task, *sorted(models)) for task, *models in votes["task", "model_a", "model_b"].rows()]


def test_annotators_share_the_cold_start_but_not_its_order_or_sides(make_study):
    study = make_study(models=20, tasks=1)
    for name in "ab":
        simulate_votes(invite(study, name), by_name)
    a, b = study_votes(study).filter(phase="cold_start").partition_by("rater")
    assert len(set(pairs(a))) == 40
    assert set(pairs(a)) == set(pairs(b))
    assert pairs(a) != pairs(b)
    assert set(a["model_a", "model_b"].rows()) != set(b["model_a", "model_b"].rows())
    for history in histories(study):
        assert history.reason == "converged"
        assert history.points[-1].sigma <= 0.3 < history.points[0].sigma
        assert history.points[-1].srcc > 0.95
    study.refresh_from_db()
    assert study.simulated


def test_all_pairs_asks_each_pair_once(make_study):
    study = make_study(models=13, tasks=2, protocol="all-pairs")
    annotator = invite(study, "a")
    assert screen(next_turn(annotator)).progress.votes_left == 156
    assert simulate_votes(annotator, by_name) == len(set(pairs(study_votes(study)))) == 156
    assert set(endings_of(study).values()) == {"exhausted"}


def test_each_preloaded_pair_is_the_one_that_follows_and_the_one_that_a_replay_gives(make_study):
    study = make_study(models=7, tasks=2, gold_every=5, repeat_every=6)
    clips = make_study.filled.clips
    for kind, worse in (("practice", 4), ("gold", 5), ("gold", 6)):
        add_check_pair(study, kind, clips[0].pk, clips[worse].pk)
    annotator, chance = invite(study, "a"), random.Random(0)
    shown = screen(next_turn(annotator))
    while shown.pair:
        choice = chance.choice(["left", "right", "tie", "skip"])
        turn = cast_vote(annotator, shown.pair.assignment, choice)
        assert screen(turn).pair == shown.upcoming.get(choice)
        if chance.random() < 0.15:
            turn = undo_vote(annotator, screen(turn).undoable)
        shown = screen(turn)
        change_annotator(annotator)  # Drops what is kept in memory.
        replayed = next_turn(annotator)
        assert replayed.seat is not turn.seat
        assert replayed.seat.question == turn.seat.question == (turn.pending and turn.pending.question)
        assert screen(replayed) == shown
    assert len(set(pairs(study_votes(study)))) == len(study_votes(study)) == 42
    assert set(study_votes(study, True)["phase"]) == {"practice", "gold", "repeat", "cold_start", "adaptive"}


def test_a_model_added_midway_reopens_finished_tasks(project):
    filled = fill_project(project, 21, 1)
    study = create_study(project, "main", models=filled.models[:20], seed=1)
    annotator = invite(study, "a")
    before = simulate_votes(annotator, by_name)
    change_study(study, models=filled.models)
    assert not endings_of(study)
    assert simulate_votes(annotator, by_name) >= 34
    later = study_votes(study)[before:]
    assert [pair[2] for pair in pairs(later.filter(phase="cold_start"))] == ["model-20"] * 4
    assert len(set(pairs(study_votes(study)))) == len(study_votes(study))
    assert list(endings_of(study).values()) == ["converged"]


def test_a_task_added_midway_is_served_to_those_who_were_done(project, study, voter):
    voter.finish()
    added = fill_project(project, 4, 1).tasks
    assert voter.next() == {"done": True}
    change_study(study, tasks=[*study.tasks.all(), *added])
    assert voter.next()["task"] == "task-002"
    assert voter.finish() == 6


def test_an_excluded_clip_is_not_served_but_a_vote_on_its_way_is_kept(study, voter):
    shown, row = screen(next_turn(voter.annotator)), voter.row
    set_excluded(row.left_clip, True, "wrong size", "expert-1")
    assert voter.next()["assignment"] != shown.pair.assignment
    voter.post("votes", shown.pair.assignment, choice="tie")
    assert Vote.objects.get().assignment.left_clip == row.left_clip
    assert voter.finish() == 3 + 6


def test_a_vote_records_the_rubric_that_was_seen(project, study, voter):
    old = voter.row.brief
    save_task(project, "task-000", rubric="The wall stays grey.")
    voter.vote()
    assert Vote.objects.get().assignment.brief == old
    assert voter.shown["rubric"] == "The wall stays grey."


def test_several_aspects_are_asked_of_one_viewing(make_study):
    study = make_study(models=3, tasks=1, aspects=["flickering", "light_change"], min_watch=0)
    voter = Voter(study)
    first = voter.shown
    voter.vote()
    assert (voter.shown["aspect"], voter.shown["left"]) == ("light_change", first["left"])
    assert voter.finish() == 5
    assert study_votes(study)["aspect"].to_list() == ["flickering", "light_change"] * 3


@pytest.mark.parametrize(("sampling", "votes"), [("seeded", 3), ("matched", 6)])
def test_samples_are_drawn_or_matched_by_index(make_study, sampling, votes):
    study = make_study(models=3, tasks=1, samples=2, sampling=sampling)
    assert Voter(study).finish() == votes
    assert pl.concat(study_votes(study)["clip_a", "clip_b"]).n_unique() == votes


def test_tasks_are_dealt_out_when_each_annotator_takes_a_few(make_study):
    study = make_study(models=2, tasks=3, tasks_each=2)
    assert [Voter(study, name).finish() for name in "abc"] == [2, 2, 2]
    assert study_votes(study)["task"].value_counts()["count"].to_list() == [2, 2, 2]


def test_the_protocol_is_fixed_once_voting_begins(make_study):
    study = make_study(models=8, tasks=1)
    change_study(study, constants={"cold_start_rounds": 2})
    simulate_votes(invite(study, "a"), by_name)
    assert len(study_votes(study).filter(phase="cold_start")) == 8
    with pytest.raises(UserError, match="Voting has begun"):
        change_study(study, protocol="all-pairs")


def test_a_deleted_task_is_left_behind_even_by_a_vote_on_its_way(project, study, voter):
    with changing(project.pk):
        voter.row.task.delete()
    assert voter.post("votes", voter.shown["assignment"], choice="tie").status_code == 409
    assert voter.next()["task"] == "task-001"
    assert voter.finish() == 6


def test_looking_at_a_pair_does_not_fix_the_protocol(study, voter):
    change_study(study, protocol="all-pairs")
    assert voter.post("votes", voter.shown["assignment"], choice="tie").status_code == 409
    voter.next()
    assert voter.finish() == 12
    assert set(study_votes(study)["phase"]) == {"all_pairs"}
