"""Real processes, killed in the middle of a run."""

import signal

import psycopg
import pytest

from tests.judging.helpers import repeats
from tests.support.catalog import draw_video
from tests.support.site import Site, wait_until

pytestmark = pytest.mark.slow
CALLS, CONCURRENCY = 2 * 5 * 4, 4
RUN = ("judge", "run", "trial", "--judge", "judge", "--concurrency", CONCURRENCY, "--yes")


@pytest.fixture
def prepare(server, tmp_path):
    def prepare(site):
        for model in range(5):
            for task in range(2):
                draw_video(tmp_path / "clips" / f"model-{model}" / f"task-{task}.mp4", model / 5, task)
        site.run("import", "clips", "trial", tmp_path / "clips")
        site.run("judge", "add", "judge", "--model", "openai:gpt-4o", "--base-url", server.base_url())
        server.latency = 0.2

    return prepare


def finish(site, server):
    wait_until(lambda: len(server.calls) - repeats(server) == CALLS)
    wait_until(lambda: site.json("judge", "runs", "trial")["runs"][0]["state"] == "finished")


def check_complete(site, server, most_repeats):
    made = len(server.calls)
    (judge,) = site.json(*RUN)["judges"]
    assert (judge["answered"], judge["failed"], judge["confident"]) == (CALLS, 0, 1)
    assert len(server.calls) == made == CALLS + repeats(server)
    assert repeats(server) <= most_repeats


def test_a_killed_command_repeats_exactly_the_calls_that_were_in_flight(site, server, prepare):
    prepare(site)
    server.inject(*[None] * 12, *["timeout"] * CONCURRENCY)  # These are billed, and never come back.
    command = site.start(*RUN)
    wait_until(lambda: len(server.calls) == 12 + CONCURRENCY)
    command.kill()
    command.wait()
    assert not site.json("judge", "runs", "trial")["runs"][0]["attended"]  # Known at once.
    resumed = site.json(*RUN)
    assert (resumed["id"], resumed["state"], repeats(server)) == (1, "finished", CONCURRENCY)
    assert [(each["result"], each["count"]) for each in resumed["troubles"]] == [("lost", CONCURRENCY)]
    check_complete(site, server, CONCURRENCY)


def test_ctrl_c_repeats_nothing(site, server, prepare):
    prepare(site)
    server.latency = 1
    command = site.start(*RUN)
    wait_until(lambda: server.in_flight)
    command.send_signal(signal.SIGINT)
    assert command.wait() == 130
    server.latency = 0
    assert site.json(*RUN)["state"] == "finished"
    check_complete(site, server, 0)


@pytest.mark.parametrize(("ending", "most_repeats"), [(signal.SIGKILL, CONCURRENCY), (signal.SIGTERM, 0)])
def test_a_worker_that_is_started_again_finishes_the_run(site, server, prepare, ending, most_repeats):
    prepare(site)
    site.run(*RUN, "--background")
    worker = site.start("worker")
    wait_until(lambda: len(server.calls) >= 12)
    worker.send_signal(ending)
    worker.wait()
    site.start("worker")
    finish(site, server)
    check_complete(site, server, most_repeats)


def test_of_two_workers_on_postgresql_the_survivor_finishes_the_run(tmp_path, postgres_url, server, prepare):
    with (
        Site(tmp_path / "home", VIDJURY_DATABASE_URL=postgres_url) as site,
        psycopg.connect(postgres_url, autocommit=True) as database,
    ):
        prepare(site)
        site.run(*RUN, "--background")
        server.capacity, server.retry_after = 0, 0.2  # Until both have joined.
        doomed, _ = site.start("worker"), site.start("worker")
        wait_until(lambda: database.execute("SELECT count(*) FROM judging_holder").fetchone() == (2,))
        server.capacity = 100
        both_calling = "SELECT count(DISTINCT holder_id) FROM judging_call"
        wait_until(lambda: database.execute(both_calling).fetchone() == (2,))
        doomed.kill()
        finish(site, server)
        check_complete(site, server, CONCURRENCY)
