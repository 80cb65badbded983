"""A fixed setting is changed at the very moment of the first vote. Only PostgreSQL runs the two at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.errors import UserError
from annotation.models import Vote
from annotation.studies import change_study
from annotation.voting import cast_vote
from catalog.revision import changing
from tests.support.site import wait_until
from tests.support.studies import Voter

pytestmark = pytest.mark.django_db(transaction=True)


def someone_waits():
    if connection.vendor == "sqlite":
        return True
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        return cursor.fetchone()


def overlap(first, pause_after, second):
    """Holds `first` after a statement until `second` waits for it. Gives what each was refused with."""
    paused, resume = threading.Event(), threading.Event()

    def pause(execute, sql, *rest):
        result = execute(sql, *rest)
        if pause_after in sql:
            paused.set()
            resume.wait()
        return result

    def refusal(step, wrapper=lambda execute, *rest: execute(*rest)):
        try:
            with connection.execute_wrapper(wrapper):
                step()
        except UserError as error:
            return str(error)
        finally:
            connection.close()
        return ""

    with ThreadPoolExecutor() as pool:
        try:
            one = pool.submit(refusal, first, pause)
            wait_until(paused.is_set)
            two = pool.submit(refusal, second)
            wait_until(lambda: two.done() or someone_waits())
        finally:
            resume.set()
    return one.result(), two.result()


@pytest.fixture
def steps(study, voter):
    return (
        lambda: cast_vote(voter.annotator, voter.shown["assignment"], "left"),
        lambda: change_study(study, four_choices=True),
    )


def test_a_vote_that_began_first_is_stored_and_the_change_refused(project, steps):
    vote, change = steps
    with changing(project.pk):  # The vote must now lock the study too, as it does to deal a hand.
        pass
    voted, changed = overlap(vote, '"annotation_annotator"."revoked"', change)
    assert (voted, Vote.objects.count()) == ("", 1)
    assert "Voting has begun" in changed


def test_a_change_that_began_first_is_made_and_the_old_pair_refused(study, steps):
    vote, change = steps
    changed, voted = overlap(change, 'DELETE FROM "annotation_lineup"', vote)
    assert (changed, Vote.objects.count()) == ("", 0)
    assert "no longer part of the study" in voted
    assert Voter(study).finish() == 12
