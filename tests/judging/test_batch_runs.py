import threading

import pytest

from judging.ledger.runs import cancel_run
from judging.ledger.session import drive
from judging.models import Batch, Call
from judging.providers.batches.base import Batches
from judging.runs import start_judging
from tests.judging.helpers import judge_at, plan, repeats, run, verdicts
from tests.support.catalog import fill_project

pytestmark = pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])


def submit_and_leave(project, server, judge):
    server.hold_batches, stop = True, threading.Event()
    started = start_judging(plan(project, judge, batch=True))
    drive(started, stop, lambda _: Batch.objects.exclude(remote_id="").exists() and stop.set())
    assert (len(server.batches), verdicts(project, judge)) == (1, [])
    return started


@pytest.mark.parametrize("id_was_stored", [True, False])
def test_a_batch_is_collected_after_a_restart_even_by_a_direct_run(project, server, provider, id_was_stored):
    fill_project(project, models=3, tasks=2)
    judge = judge_at(server, provider=provider)
    submit_and_leave(project, server, judge)
    if not id_was_stored:
        Batch.objects.update(remote_id="")
    server.hold_batches = False
    finished = run(project, judge)
    assert (finished.state, len(verdicts(project, judge))) == ("finished", 12)
    assert (len(server.batches), len(server.calls), repeats(server)) == (1, 12, 0)
    assert not Batch.objects.exists()


def test_a_batch_that_never_reached_the_service_is_sent_again(project, server, provider, monkeypatch):
    fill_project(project, models=3, tasks=1)
    judge = judge_at(server, provider=provider)

    async def crash(*arguments):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(Batches, "submit", crash)
        with pytest.raises(MemoryError):
            run(project, judge, batch=True)
    assert Call.objects.filter(state="batched").count() == 6
    assert (run(project, judge, batch=True).state, len(server.calls)) == ("finished", 6)


def test_cancelling_a_run_cancels_its_batches(project, server, provider):
    fill_project(project, models=3, tasks=2)
    judge = judge_at(server, provider=provider)
    cancel_run(started := submit_and_leave(project, server, judge))
    assert drive(started).state == "cancelled"
    assert not Call.objects.filter(state__in=["batched", "failed"]).exists()
    run(project, judge)
    assert (len(server.calls), repeats(server)) == (12, 0)
