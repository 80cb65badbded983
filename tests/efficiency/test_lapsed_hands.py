"""Someone who returns to a hand after an hour gets only what the budget still has room for."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from annotation import dealing, plans, turns
from annotation.records import study_votes
from annotation.screens import screen
from annotation.voting import cast_vote, next_turn
from tests.support.studies import Voter


@pytest.fixture(params=["same server", "restarted"])
def leave_for_hours(request, monkeypatch):
    class Clock(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, tz):
            return datetime.now(tz) + cls.ahead

    monkeypatch.setattr(timezone, "datetime", Clock)

    def leave():
        Clock.ahead += timedelta(hours=2)
        if request.param == "restarted":
            for cache in (turns._slot, plans.plan_of, dealing.shared_of):
                cache.cache_clear()

    return leave


def spend_the_rest(study):
    Voter(study, "stays").finish()
    assert len(study_votes(study)) == study.vote_budget


def test_opening_the_link_again_offers_nothing_once_the_budget_is_spent(make_study, leave_for_hours):
    study = make_study(vote_budget=15)
    away = Voter(study, "away")
    on_screen = away.shown["assignment"]
    leave_for_hours()
    spend_the_rest(study)
    assert away.next()["done"]
    assert away.post("votes", on_screen, choice="left").json()["done"]  # From a page that was left open.
    assert len(study_votes(study)) == 16


def test_the_pair_on_screen_and_the_preloaded_one_count_and_no_more_follow(make_study, leave_for_hours):
    study = make_study(vote_budget=15)
    away = Voter(study, "away").annotator
    shown = screen(next_turn(away))
    leave_for_hours()
    spend_the_rest(study)
    for pair in (shown.pair, shown.upcoming["left"]):
        assert screen(cast_vote(away, pair.assignment, "left")).status == "done"
    assert len(study_votes(study)) == 17


@pytest.mark.parametrize("budget", [16, 24, 50])
def test_a_hand_that_is_taken_up_in_time_holds_its_part_again(make_study, leave_for_hours, budget):
    study = make_study(vote_budget=budget)
    away = Voter(study, "away")
    leave_for_hours()
    other = Voter(study, "stays")
    other.vote()
    away.vote()
    other.finish()
    away.finish()
    assert len(study_votes(study)) == budget


def test_a_slow_annotator_keeps_their_pair_and_may_undo(make_study, leave_for_hours):
    study = make_study(vote_budget=15)
    slow = Voter(study)
    first, answered = slow.shown["left"], slow.vote()
    on_screen = slow.shown["assignment"]
    leave_for_hours()
    assert slow.next()["assignment"] == on_screen
    leave_for_hours()
    assert slow.post("undo", answered).json()["left"] == first
    assert slow.finish() == len(study_votes(study)) == 15
