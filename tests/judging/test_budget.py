import time

import pytest

from accounts.errors import UserError
from judging import runs
from judging.judges import edit_judge
from judging.ledger.runs import resume_run
from judging.ledger.session import drive
from judging.models import Attempt
from tests.judging.helpers import judge_at, plan, run
from tests.support.catalog import fill_project


@pytest.mark.parametrize("batch", [False, True], ids=["direct", "batch"])
def test_a_run_stops_at_its_budget_and_a_repeat_does_not_spend_it_again(project, server, batch):
    fill_project(project, models=4, tasks=3)
    judge = judge_at(server)
    budget = plan(project, judge, batch=batch).cost / 3
    stopped = run(project, judge, budget=budget, concurrency=16, batch=batch)
    assert stopped.state == "out_of_budget"
    assert (0 if batch else 0.8 * budget) < stopped.spent <= budget
    assert stopped.spent == pytest.approx(sum(Attempt.objects.values_list("cost", flat=True)))
    made = len(server.calls)
    assert (run(project, judge, budget=budget, batch=batch).state, len(server.calls)) == (
        "out_of_budget",
        made,
    )
    assert (run(project, judge, budget=20 * budget, batch=batch).state, len(server.calls)) == ("finished", 36)


def test_calls_far_dearer_than_planned_pass_the_budget_only_by_those_in_flight(project, server):
    fill_project(project, models=4, tasks=3)
    judge = judge_at(server, price_input=0, price_output=1e6, rationale=True)
    server.decide = lambda call: "So it seems. " * 110 + "Answer: better"
    stopped = run(project, judge, budget=2_000, concurrency=4)
    dearest = max(Attempt.objects.values_list("cost", flat=True))
    assert stopped.state == "out_of_budget"
    assert stopped.spent - 4 * dearest < 2_000


def test_a_budget_needs_a_price(project, server):
    fill_project(project, models=2, tasks=1)
    judge = judge_at(server, model="openai:house-model")
    assert plan(project, judge).cost is None
    with pytest.raises(UserError, match="price of 'judge' is unknown"):
        run(project, judge, budget=5)
    assert not server.calls
    priced = edit_judge(judge, price_input=1, price_output=2)
    assert run(project, priced, budget=5).spent > 0


def test_a_zero_budget_makes_no_paid_call(project, server):
    fill_project(project, models=2, tasks=1)
    assert (run(project, judge_at(server), budget=0).state, server.calls) == ("out_of_budget", [])


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_plan_foretells_the_bill_and_offers_cheaper_ways(project, server, provider):
    fill_project(project, models=5, tasks=1, size=(1024, 576), frames=3)
    judge = judge_at(
        server,
        provider=provider,
        model={"openai": "openai:gpt-4o"}.get(provider, "anthropic:claude-sonnet-4-5"),
    )
    (planned,) = plan(project, judge).judges
    assert run(project, judge).spent == pytest.approx(planned.cost, rel=0.1)
    assert sum(call.input_tokens for call in server.calls) == pytest.approx(planned.input_tokens, rel=0.05)
    assert sum(call.cached_tokens for call in server.calls) > 0.3 * planned.input_tokens
    smaller = judge_at(server, "smaller", provider, model=judge.model_id, frame_size=512)
    assert planned.cheaper[0].cost == pytest.approx(plan(project, smaller).cost, rel=0.01)
    assert [choice.choice for choice in planned.cheaper][1:] == ["batch", "frames of 512 px, in batch"]


@pytest.mark.parametrize("limit", [{"requests_per_minute": 600}, {"tokens_per_minute": 600_000}])
def test_a_rate_limit_spaces_the_calls(project, server, limit):
    fill_project(project, models=4, tasks=1)
    judge, times = judge_at(server, **limit), []
    server.decide = lambda call: times.append(time.time()) or "similar"
    started = time.time()
    run(project, judge, concurrency=16)
    assert len(times) == 12
    assert times[-1] - started > 0.8  # A busy machine can only make it longer.


def test_a_one_sided_judge_pauses_a_costly_run_once(project, server):
    fill_project(project, models=4, tasks=10)
    judge = judge_at(server, price_input=runs.PAUSE_ABOVE * 100, price_output=0)
    server.decide = lambda call: "worse"
    paused = run(project, judge, concurrency=2)
    assert paused.state == "paused"
    assert "picked the second video in both orders" in paused.message
    assert paused.spent < paused.estimate / 3
    assert plan(project, judge).judges[0].one_sided
    resume_run(paused, None)
    assert drive(paused).state == "finished"
