"""`anchors` and `adaptive` through the plan, the budget and the ledger."""

from html import escape

import pytest

from accounts.errors import UserError
from catalog.briefs import save_task
from judging.designs import Scope
from judging.ledger.session import drive
from judging.results import judge_verdicts
from judging.runs import start_judging
from ranking.design.goal import Aim, Goal
from tests.judging.helpers import by_quality, judge_at, plan, repeats, run, verdicts
from tests.support.catalog import draw_video, fill_project
from tests.support.lmm_servers import stand_in
from tests.support.site import wait_until

ANCHORS, ADAPTIVE = Scope("anchors"), Scope("adaptive")


@pytest.fixture
def server():
    with stand_in(decide=by_quality) as server:
        yield server


def test_a_new_model_meets_five_anchors_once(project, server, cli, owner_client):
    models, judge = fill_project(project, 9, 1, distinct=True).models, judge_at(server)
    with pytest.raises(UserError, match="Make a full run first"):
        plan(project, judge, scope=ANCHORS)
    run(project, judge, scope=Scope(models=[model.pk for model in models if model != models[4]]))
    assert f"design=anchors&amp;judge={judge.pk}" in owner_client.get(f"/projects/{project.pk}/judges/").text
    planned = plan(project, judge, scope=ANCHORS)
    assert (planned.calls, plan(project, judge, scope=Scope("anchors", anchors=2)).calls) == (10, 16)
    command = ("judge", "run", project.name, "--judge", "judge", "--design", "anchors", "--yes")
    assert cli(*command, "--format", "json").json()["answered"] == 10
    assert cli(*command).returncode == 0
    assert (len(server.calls), repeats(server)) == (56 + 10, 0)
    table = cli("results", "anchors", project.name, "--format", "json").json()["tables"]["anchors"]["rows"]
    shown = {row["model"] for row in table if row["anchor"].startswith("K = 1")}
    assert set(judge_verdicts(project, judge).filter(model_a=models[4].name)["model_b"]) == shown
    board = cli("leaderboard", project.name, "--format", "json").json()["models"]
    assert [row["model"] for row in board].index(models[4].name) in (3, 4, 5)


def test_too_many_added_models_make_the_anchors_stale(project, server):
    models, judge = fill_project(project, 9, 1, distinct=True).models, judge_at(server)
    run(project, judge, scope=Scope(models=[model.pk for model in models[:6]]))
    assert "gone stale" in plan(project, judge, scope=ANCHORS).notes[-1]
    assert "gone stale" in run(project, judge, scope=ANCHORS).message
    assert plan(project, judge).calls == 72 - 30 - 30


def test_adaptive_keeps_its_budget_goes_on_and_never_pays_twice(project, server, cli):
    models = fill_project(project, 6, 5, distinct=True).models
    judge = judge_at(server, price_input=1, price_output=1)
    scope = Scope("adaptive", goal=Goal(precision=10_000))
    planned = plan(project, judge, scope=scope)
    assert 0 < planned.judges[0].calls < planned.calls <= 150
    assert planned.cost > planned.judges[0].cost
    budget = 1.3 * planned.judges[0].cost
    short = run(project, judge, scope=scope, budget=budget)
    assert (short.state, 0 < short.spent <= budget) == ("out_of_budget", True)
    assert run(project, judge, scope=scope, budget=budget).spent <= budget
    done = run(project, judge, scope=scope)
    assert (done.pk, done.state, repeats(server)) == (short.pk, "finished", 0)
    assert "target precision is reached" in done.message
    assert done.planned == done.answered == len(server.calls) < 150
    assert plan(project, judge, scope=scope).calls == 0
    board = cli("leaderboard", project.name, "--format", "json").json()
    assert [row["model"] for row in board["models"]] == [model.name for model in models]
    assert any(note.startswith("Adaptive") for note in board["notes"])
    run(project, judge)
    assert (len(server.calls), set(judge_verdicts(project, judge)["phase"])) == (150, {""})


def test_the_next_adaptive_run_asks_the_orders_that_a_stop_left_out(project, server):
    fill_project(project, 6, 5, distinct=True)
    judge = judge_at(server, price_input=1, price_output=1)

    def lone():
        asked = {row[:3] for row in verdicts(project, judge)}
        return [(task, a, b) for task, a, b in asked if (task, b, a) not in asked]

    stopped = start_judging(plan(project, judge, scope=ADAPTIVE, concurrency=1))
    server.inject(*[None] * 3, "quota")
    assert (drive(stopped).state, bool(lone())) == ("stopped", True)
    again = run(project, judge, scope=Scope("adaptive", goal=Goal(precision=10_000)))
    assert (again.state, lone(), repeats(server)) == ("finished", [], 0)


def test_anchors_after_a_full_run_do_not_make_an_earlier_adaptive_run_count_again(project, server):
    models, judge = fill_project(project, 8, 1, distinct=True).models, judge_at(server)
    pool = [model.pk for model in models[1:]]
    run(project, judge, scope=Scope("adaptive", models=pool))
    run(project, judge, scope=Scope(models=pool))
    assert run(project, judge, scope=ANCHORS).answered == 10
    assert set(judge_verdicts(project, judge)["phase"]) == {""}


def test_adaptive_runs_give_no_anchors_and_add_a_model_themselves(project, server, cli, owner_client):
    (new, *models), judge = fill_project(project, 6, 5, distinct=True).models, judge_at(server)
    run(
        project,
        judge,
        scope=Scope("adaptive", models=[model.pk for model in models], goal=Goal(precision=10_000)),
    )
    with pytest.raises(UserError, match="only adaptive ones"):
        plan(project, judge, scope=ANCHORS)
    assert "only adaptive ones" in cli("results", "anchors", project.name).stderr
    query = f"?design=adaptive&aim=model&aim_model={new.pk}&judge={judge.pk}"
    assert escape(query) in owner_client.get(f"/projects/{project.pk}/judges/").text
    assert owner_client.get(f"/projects/{project.pk}/runs/new/{query}").context["plan"].calls


def test_the_designs_are_compared_at_one_price_whichever_is_chosen(project, server):
    fill_project(project, 6, 6, distinct=True)
    judges = [
        judge_at(server, f"at-{n}", model=f"openai:at-{n}", price_input=n, price_output=n) for n in (1, 4)
    ]
    run(project, *judges, scope=Scope(first_tasks=2))
    full, adaptive = (
        plan(project, *judges, scope=scope)
        for scope in (Scope(), Scope("adaptive", goal=Goal(Aim.TASKS, precision=1)))
    )
    assert adaptive.judges[0].calls > adaptive.judges[1].calls > 0
    assert adaptive.cost_per_call == pytest.approx(full.cost / full.calls, rel=0.02)


def test_a_runs_page_names_its_design_and_leads_to_its_own_judges(project, server, owner_client):
    fill_project(project, 3, 1)
    done = run(project, judge_at(server, "a&b"), scope=ADAPTIVE)
    page = owner_client.get(f"/projects/{project.pk}/runs/{done.pk}/").text
    assert "(adaptive)" in page
    assert '/results/?judge=a%26b"' in page


def test_aiming_at_a_new_model_asks_about_it_alone(project, server):
    models, judge = fill_project(project, 4, 2, distinct=True).models, judge_at(server)
    run(project, judge, scope=Scope(models=[model.pk for model in models[:3]]))
    done = run(project, judge, scope=Scope("adaptive", goal=Goal(Aim.MODEL, model=models[3].pk)))
    assert (done.answered, repeats(server)) == (12, 0)


def test_a_run_ends_even_if_its_verdicts_stop_counting(project, server):
    tasks, judge = fill_project(project, 3, 2, distinct=True).tasks, judge_at(server)
    started = start_judging(plan(project, judge, scope=ADAPTIVE))
    for task in tasks:
        save_task(project, task.name, prompt="Another prompt.")
    assert (drive(started).state, len(server.calls)) == ("finished", 12)


def test_what_a_design_cannot_do_is_refused(project, server, api):
    fill_project(project, 3, 1)
    scorer, judge = judge_at(server, "scorer", mode="absolute"), judge_at(server)
    with pytest.raises(UserError, match="scores single clips"):
        plan(project, scorer, scope=ADAPTIVE)
    url = f"/api/v1/projects/{project.pk}/runs"
    for order in (
        {"precision": 50},
        {"anchors": 2},
        {"design": "adaptive", "aim": "model", "aim_model": 999},
    ):
        assert api.post(url, {"judges": [judge.pk], **order}, format="json").status_code == 400
    assert not server.calls


@pytest.mark.slow
def test_a_killed_adaptive_run_repeats_only_the_call_in_flight(site, server, tmp_path):
    for model in range(4):
        for task in range(4):
            draw_video(tmp_path / "clips" / f"model-{model}" / f"task-{task}.mp4", model / 4, task)
    site.run("import", "clips", "trial", tmp_path / "clips")
    site.run("judge", "add", "judge", "--model", "openai:gpt-4o", "--base-url", server.base_url())
    command = (
        "judge",
        "run",
        "trial",
        "--judge",
        "judge",
        "--design",
        "adaptive",
        "--concurrency",
        1,
        "--yes",
    )
    server.inject(*[None] * 15, "timeout")  # In the second round. It is billed, and never comes back.
    killed = site.start(*command)
    wait_until(lambda: len(server.calls) == 16)
    killed.kill()
    killed.wait()
    resumed = site.json(*command)
    assert (resumed["id"], resumed["state"], repeats(server)) == (1, "finished", 1)
