import pytest

from catalog.files.comparisons import to_comparisons
from judging.judges import add_judge
from judging.ledger import health
from judging.ledger.session import drive
from judging.models import Attempt, Call, Gate
from judging.providers import opening
from judging.results import judge_verdicts, tally
from judging.runs import start_judging
from ranking.leaderboard import leaderboard
from tests.judging.helpers import by_quality, judge_at, plan, run, verdicts
from tests.support.catalog import fill_project
from tests.support.lmm_servers import stand_in

FAULTS = ("rate_limit", "overloaded", "server_error", "refusal", "garbage", "empty", "not_json")


def board(project, judge):
    ranked = leaderboard(to_comparisons(judge_verdicts(project, judge), both_orders=True), judges=True)
    return ranked.document()["models"]


@pytest.mark.parametrize("batch", [False, True], ids=["direct", "batch"])
@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
def test_a_faulty_service_gives_the_leaderboard_of_a_clean_one(project, server, monkeypatch, provider, batch):
    monkeypatch.setitem(opening.connect.__wrapped__.__kwdefaults__, "timeout", 1.5)
    fill_project(project, models=4, tasks=2)
    clean = judge_at(server, "clean", provider)
    run(project, clean)
    with stand_in(decide=by_quality, faults=dict.fromkeys(FAULTS, 0.04)) as faulty:
        faulty.inject(*FAULTS[:3], None, *FAULTS[3:5], None, "timeout")
        judge = judge_at(faulty, "faulty", provider)
        finished = run(project, judge, batch=batch)
    assert (finished.state, finished.answered, finished.failed) == ("finished", 24, 0)
    assert {call.batch for call in faulty.calls} == {batch}
    assert set(finished.attempts.values_list("result", flat=True)) >= {"refused", "unreadable", "error"}
    assert board(project, judge) == board(project, clean)


@pytest.mark.parametrize(("fault", "tries"), [("refusal", 3), ("garbage", 3), ("empty", 3), ("invalid", 1)])
def test_a_call_that_keeps_failing_is_kept_counted_and_can_be_retried(project, server, fault, tries):
    fill_project(project, models=2, tasks=1)
    judge = judge_at(server)
    server.inject(fault, None, *[fault] * (tries - 1))  # A call that is made again waits its turn.
    finished = run(project, judge, concurrency=1)
    assert (finished.state, finished.failed, Attempt.objects.count()) == ("finished", 1, tries + 1)
    assert [row[3] for row in verdicts(project, judge)] == ["unanswered", "model_b"]
    assert (tally(project, judge).failed, plan(project, judge).judges[0].failed) == (1, 1)
    run(project, judge)
    assert Attempt.objects.count() == tries + 1
    retried = run(project, judge, retry_failed=True)
    assert [row[3] for row in verdicts(project, judge)] == ["model_a", "model_b"]
    assert tally(project, judge).cost == pytest.approx(finished.spent + retried.spent)


def test_a_retry_that_fails_again_is_in_the_judges_cost(project, server):
    fill_project(project, models=2, tasks=1)
    judge = judge_at(server)
    server.inject(*["garbage"] * 12)
    spent = [run(project, judge, retry_failed=again).spent for again in (False, True)]
    assert min(spent) > 0
    assert (tally(project, judge).failed, tally(project, judge).cost) == (2, pytest.approx(sum(spent)))


def test_server_faults_on_one_call_are_bounded(project, server):
    fill_project(project, models=2, tasks=1)
    server.inject(None, *["server_error"] * 20)
    finished = run(project, judge_at(server), concurrency=1)
    assert (finished.state, finished.failed, Attempt.objects.count()) == (
        "finished",
        1,
        1 + health.MOST_ERRORS,
    )


@pytest.mark.parametrize("fault", ["bad_key", "quota"])
def test_a_bad_key_or_an_empty_account_stops_the_run_at_once(project, server, fault):
    fill_project(project, models=4, tasks=3)
    judge = judge_at(server)
    server.inject(fault, fault)
    stopped = run(project, judge, concurrency=2)
    assert (stopped.state, stopped.failed, len(server.calls)) == ("stopped", 0, 0)
    assert {"bad_key": "key", "quota": "quota"}[fault] in stopped.message
    assert run(project, judge).answered == 36


def test_a_missing_key_is_named_and_nothing_is_sent(project, monkeypatch):
    for variable in ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(variable, raising=False)
    fill_project(project, models=2, tasks=1)
    stopped = run(project, add_judge("claude", model="anthropic:claude-haiku-4-5"))
    assert (stopped.state, Call.objects.count()) == ("stopped", 0)
    assert "ANTHROPIC_API_KEY" in stopped.message


def test_a_service_that_never_works_stops_the_run_and_fails_no_call(project, server):
    fill_project(project, models=3, tasks=1)
    server.inject(*["server_error"] * 100)
    stopped = run(project, judge_at(server))
    assert (stopped.state, stopped.failed) == ("stopped", 0)


def test_a_judge_that_never_answers_is_stopped_early(project, server, monkeypatch):
    monkeypatch.setattr(health, "HOPELESS_FAILURES", 10)
    fill_project(project, models=4, tasks=3)
    server.decide = lambda call: "What a lovely video."
    assert "usable" in run(project, judge_at(server), concurrency=2).message
    assert len(server.calls) < 14


def test_concurrency_backs_off_on_429_and_recovers(project, server):
    fill_project(project, models=5, tasks=5)
    server.latency, server.capacity, windows = 0.01, 2, []

    def watch(now):
        windows.append(Gate.objects.get().window)
        server.capacity = 100 if now.answered > 20 else 2

    finished = drive(start_judging(plan(project, judge_at(server), concurrency=8)), watch=watch)
    assert (finished.answered, len(server.calls)) == (100, 100)
    assert min(filter(None, windows)) <= 4
    assert windows[-1] is None
