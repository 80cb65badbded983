import threading

import pytest
from django.db import connection

from catalog.clips import add_clip, open_model
from judging.ledger.session import drive
from judging.models import Attempt, Holder
from judging.results import tally
from judging.runs import start_judging
from judging.trial import try_judge
from tests.judging.helpers import judge_at, plan, repeats, run, verdicts
from tests.support.catalog import draw_video, fill_project


@pytest.mark.parametrize("type", ["t2v", "kft", "flt"])
def test_every_pair_is_judged_in_both_orders_with_its_references(project, server, type):
    fill_project(project, models=3, tasks=2, type=type)
    judge = judge_at(server)
    assert run(project, judge).state == "finished"
    rows = verdicts(project, judge)
    assert len(set(rows)) == len(server.calls) == 12
    assert all(winner == ("model_a" if a < b else "model_b") for _, a, b, winner in rows)
    assert {len(call.images) for call in server.calls} == {4 + ["t2v", "kft", "flt"].index(type)}
    assert not any("model-0" in call.text for call in server.calls)


def test_a_finished_run_makes_no_call_and_a_new_model_only_its_own(project, server, tmp_path):
    filled = fill_project(project, models=3, tasks=2)
    judge = judge_at(server)
    run(project, judge)
    assert (plan(project, judge).calls, run(project, judge).state, len(server.calls)) == (0, "finished", 12)
    draw_video(tmp_path / "new.mp4", quality=0.33)
    for task in filled.tasks:
        add_clip(task, open_model(project, "newcomer"), tmp_path / "new.mp4")
    assert plan(project, judge).calls == 12
    run(project, judge)
    assert (len(server.calls), repeats(server), len(verdicts(project, judge))) == (24, 0, 24)


def test_judges_with_the_same_settings_share_their_calls(project, server):
    fill_project(project, models=3, tasks=2)
    one, twin, late = (judge_at(server, name) for name in ("one", "twin", "late"))
    assert plan(project, one, twin).calls == 12
    run(project, one, twin)
    assert run(project, late).spent == 0
    assert len(server.calls) == 12
    assert verdicts(project, one) == verdicts(project, twin) == verdicts(project, late) != []


def test_two_models_with_the_same_clip_are_asked_about_once(project, server):
    filled = fill_project(project, models=3, tasks=1)
    project.tasks.get().clips.filter(model=filled.models[2]).update(video=filled.clips[0].video)
    judge = judge_at(server)
    assert plan(project, judge).calls == 3
    spent = run(project, judge).spent
    assert (len(server.calls), len(verdicts(project, judge))) == (3, 6)
    assert tally(project, judge).cost == pytest.approx(spent)


def test_the_list_of_calls_gives_a_shared_call_its_cost_once(project, server, api, owner_client):
    filled = fill_project(project, models=3, tasks=1)
    project.tasks.get().clips.filter(model=filled.models[2]).update(video=filled.clips[0].video)
    judge, twin = judge_at(server), judge_at(server, "twin")
    spent = run(project, judge, twin).spent
    for each in (judge, twin):
        rows = api.get(f"/api/v1/projects/{project.pk}/judges/{each.pk}/calls").json()["results"]
        assert sum(row["cost"] for row in rows) == pytest.approx(spent)
        assert sum(row["shared"] for row in rows) == 3
    assert owner_client.get(f"/projects/{project.pk}/calls/").text.count(">shared<") == 12 - 3


def test_a_test_call_is_one_call_and_the_run_reuses_it(project, server):
    fill_project(project, models=2, tasks=1)
    judge = judge_at(server)
    server.inject("garbage")
    assert "Unreadable" in try_judge(project, judge).problem
    assert len(server.calls) == 1
    trial = try_judge(project, judge)
    assert (trial.reading, trial.attempt.text, trial.from_ledger) == ("model_a", "better", False)
    assert trial.body["messages"][0]["content"] == server.calls[0].system
    assert try_judge(project, judge).from_ledger
    run(project, judge)
    assert len(server.calls) == 3


def test_stopping_stores_the_calls_in_flight_and_the_run_goes_on(project, server):
    fill_project(project, models=4, tasks=3)
    judge, stop = judge_at(server), threading.Event()
    server.latency = 0.02
    first = drive(
        start_judging(plan(project, judge, concurrency=4)), stop, lambda now: now.answered and stop.set()
    )
    assert 0 < first.answered == len(server.calls) == len(verdicts(project, judge)) < 36
    assert not Holder.objects.exists()
    again = run(project, judge)
    assert (again.pk, again.state, again.answered, again.planned) == (first.pk, "finished", 36, 36)
    assert (repeats(server), Attempt.objects.count()) == (0, 36)


def test_runs_at_the_same_time_share_calls_and_the_concurrency(transactional_db, project, server):
    fill_project(project, models=4, tasks=3)
    judges, server.latency, server.capacity = [judge_at(server, name) for name in "ab"], 0.02, 4
    runs = [start_judging(plan(project, judge, concurrency=4)) for judge in (*judges, judges[0])]

    def work(run):
        drive(run)
        connection.close()

    threads = [threading.Thread(target=work, args=[run]) for run in runs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [run.state for run in runs] == ["finished"] * 3
    assert runs[0].pk == runs[2].pk
    assert len(server.calls) == Attempt.objects.count() == 36  # No 429, so never more than 4 at once.
    assert len(verdicts(project, judges[0])) == len(verdicts(project, judges[1])) == 36
