"""The ledger with work that is not judging."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from judging import designs
from judging.designs import Scope
from judging.ledger.keys import call_key, key_of
from judging.ledger.runs import Terms, start_run
from judging.ledger.session import drive
from judging.ledger.work import Job, Work
from judging.models import Call
from judging.providers import Reply, Stop, Usage
from judging.questions import Questions
from tests.judging.helpers import judge_at, run, verdicts
from tests.support.catalog import fill_project


class Studio:
    """A service that accepts a job, and finishes it later."""

    def __init__(self):
        self.submitted, self.fetched, self.finished = [], {}, False

    @asynccontextmanager
    async def connect(self):
        yield self.send

    async def send(self, prompt, ticket):
        if not ticket.handle:
            self.submitted.append(prompt)
            await ticket.keep(f"job-{prompt}")
        while not self.finished:
            await asyncio.sleep(0.01)
        return Reply(f"{ticket.handle}.mp4", "", Stop.END, Usage(), 2.0)


def generate(session):
    work = Work(
        "studio",
        [Job(key_of(prompt.encode()), prompt, cost=2.0) for prompt in session.run.spec["prompts"]],
        request=lambda job: job.subject,
        read=lambda job, answer: answer.text,
        store=lambda answers: generate.studio.fetched.update((a.job.subject, a.value) for a in answers),
        connect=generate.studio.connect,
    )
    session.work([work])


def test_a_long_job_is_picked_up_by_its_handle_and_paid_once(project):
    studio = generate.studio = Studio()
    started = start_run(
        project, generate, {"prompts": ["a", "b", "c"]}, Terms(budget=5), title="", calls=3, estimate=6
    )
    stop = threading.Event()
    drive(started, stop, lambda _: Call.objects.exclude(handle="").count() == 2 and stop.set())
    assert (studio.submitted, studio.fetched, started.spent) == (["a", "b"], {}, 0)
    studio.finished = True
    drive(started)
    assert (studio.submitted, studio.fetched) == (["a", "b"], {"a": "job-a.mp4", "b": "job-b.mp4"})
    assert (started.state, started.spent) == ("out_of_budget", 4)


def test_a_design_chooses_each_round_once_and_sees_the_rounds_before(project, server, monkeypatch):
    fill_project(project, models=4, tasks=1)
    seen = []

    def chain(stage):
        (judge,), ((_, clips),) = stage.judges, stage.spec["lineups"]["seeded"]
        seen.append(len(verdicts(project, judge)))
        number = len(stage.earlier)
        return designs.Chosen({judge.pk: [clips[number : number + 2]]} if number < 3 else {})

    monkeypatch.setitem(designs.DESIGNS, "chain", chain)
    finished = run(project, judge_at(server), scope=Scope("chain"))
    assert (finished.state, len(server.calls)) == ("finished", 6)
    drive(finished)
    assert seen == [0, 0, 2, 4, 6]  # The plan asks for the first round too.


@pytest.mark.parametrize("mode", ["rubric", "absolute", "yes-no", "four-way"])
def test_a_key_built_from_pieces_is_the_key_of_the_whole_request(project, server, mode):
    filled = fill_project(project, models=3, tasks=1, type="flt")
    questions = Questions(judge_at(server, mode=mode))
    (asked,) = questions.by_lineup([(filled.tasks[0].brief_id, [clip.pk for clip in filled.clips])])
    assert [each.key for each in asked] == [
        call_key(questions.endpoint, questions.request(each)) for each in asked
    ]
    assert call_key(questions.endpoint, questions.request(asked[0]), sample=1) != asked[0].key
