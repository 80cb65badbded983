import pytest

from accounts.errors import UserError
from catalog.aspects.built_in import BUILT_IN
from catalog.aspects.writing import save_aspect
from catalog.briefs import save_task
from judging.inspection import request_behind
from judging.judges import add_judge, edit_judge
from judging.ledger.keys import call_key
from judging.models import Score
from judging.questions import Questions
from judging.results import judge_verdicts, tally
from judging.sweeps import sweep_judges
from judging.trial import try_judge
from tests.aspects.helpers import ratings
from tests.judging.helpers import judge_at, plan, repeats, run
from tests.support.catalog import fill_project
from tests.support.lmm_servers import Answer, stand_in

TWO = ["flickering", "light_change"]


def rater(server, name="rater", **settings):
    return judge_at(server, name, **{"model": "openai:open-model", "mode": "yes-no"} | settings)


@pytest.mark.parametrize("mode", ["yes-no", "good-bad", "per-aspect", "written"])
def test_each_mode_rates_each_clip_on_each_aspect(project, server, mode):
    filled = fill_project(project, models=3, tasks=1)
    judge = rater(server, mode=mode, aspects=TWO)
    assert run(project, judge).state == "finished"
    found, task = ratings(project, judge), filled.tasks[0].name
    assert len(found) == len(server.calls) == 6
    for model, quality in filled.quality.items():
        assert found[task, model, "flickering"] == pytest.approx(quality, abs=0.06)
        assert found[task, model, "light_change"] == pytest.approx(1 - quality, abs=0.06)


def test_all_aspects_of_a_clip_follow_the_same_frames_and_only_alignment_sees_the_prompt(project, server):
    task = fill_project(project, models=1, tasks=1).tasks[0]
    run(project, rater(server))
    assert len(server.calls) == len(BUILT_IN) == 15
    assert (
        len({(call.system, *(getattr(p, "data", p) for p in call.parts[:-1])) for call in server.calls}) == 1
    )
    assert sum(task.brief.prompt in call.text for call in server.calls) == 3


def test_the_plan_counts_on_cached_frames(project, server):
    fill_project(project, models=2, tasks=1, size=(640, 360))
    (planned,) = plan(project, add_judge("hosted", model="openai:gpt-4.1", mode="yes-no")).judges
    assert (planned.calls, planned.judge.frames) == (30, 16)
    assert planned.cost < planned.cost_uncached / 2


def test_four_way_verdicts_name_their_aspect(project, server):
    fill_project(project, models=2, tasks=1)
    run(project, judge := rater(server, mode="four-way", aspects=TWO))
    rows = judge_verdicts(project, judge).filter(model_a="model-00").select("aspect", "winner").rows()
    assert sorted(rows) == [("flickering", "model_a"), ("light_change", "model_b")]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_judge_without_probabilities_costs_one_call_and_is_told_its_modes(project, server, provider):
    fill_project(project, models=4, tasks=3, distinct=True)
    server.inject(*["no_probabilities"] * 200)
    own = {"model": "openai:open-model"} if provider == "openai" else {}
    stopped = run(project, judge := judge_at(server, provider=provider, mode="yes-no", **own))
    assert stopped.state == "stopped"
    assert "written and four-way" in stopped.message
    assert len(server.calls) == (provider == "openai")
    assert not ratings(project, judge)
    assert "written and four-way" in try_judge(project, judge).problem


def test_a_reply_without_either_word_is_a_failure_and_no_score(project):
    fill_project(project, models=1, tasks=1)
    with stand_in(decide=lambda call: Answer("The", {"The": 0.7, "A": 0.3})) as server:
        run(project, judge := rater(server, aspects=["flickering"]))
    assert (ratings(project, judge), tally(project, judge).failed) == ({}, 1)


def test_rewording_an_aspect_outdates_only_its_ratings_and_undoing_it_is_free(project, server):
    fill_project(project, models=2, tasks=1)
    save_aspect(project, "Legible text", description="Read any signs.", question="Is all text legible?")
    run(project, judge := rater(server, aspects=["legible text", "flickering"]))
    save_aspect(project, "legible-text", description="Read any signs and labels.")
    assert {aspect for *_, aspect in ratings(project, judge)} == {"flickering"}
    assert (tally(project, judge).outdated, plan(project, judge).calls) == (2, 2)
    for reading in Score.objects.all():  # What was sent then can still be shown.
        assert call_key(Questions(judge).endpoint, request_behind(reading)) == reading.call_id
    run(project, judge)
    save_aspect(project, "legible_text", description="Read any signs.")
    assert (len(ratings(project, judge)), plan(project, judge).calls, repeats(server)) == (4, 0, 0)


def test_a_new_prompt_outdates_only_alignment_and_no_prompt_is_not_asked_about(project, server):
    task = fill_project(project, models=1, tasks=1).tasks[0]
    run(project, judge := rater(server, aspects=["flickering", "tv_alignment"]))
    save_task(project, task.name, prompt="Another scene", rubric="Another rubric")
    assert [aspect for *_, aspect in ratings(project, judge)] == ["flickering"]
    assert plan(project, judge).calls == 1
    save_task(project, task.name, prompt="")
    assert plan(project, judge).calls == 0


def test_settings_that_cannot_work_are_refused(project, server):
    fill_project(project, models=2, tasks=1)
    for settings, cause in [
        ({"mode": "rubric", "aspects": TWO}, "Aspects are asked in the modes"),
        ({"rationale": True}, "first word"),
    ]:
        with pytest.raises(UserError, match=cause):
            rater(server, **settings)
    with pytest.raises(UserError, match="only about these aspects"):
        add_judge("pixels", model="baseline:pixels", mode="yes-no", aspects=["tv_alignment"])
    with pytest.raises(UserError, match="no aspect 'flicker'"):
        plan(project, rater(server, aspects=["Flicker"]))
    assert edit_judge(rater(server, "other"), mode="rubric").aspects == []


def test_a_sweep_makes_copies_that_differ_in_one_setting(project, server):
    fill_project(project, models=1, tasks=1)
    judges = sweep_judges(rater(server, aspects=["flickering"]), [1, 2], guidelines=True)
    assert [judge.name for judge in judges] == ["rater", "rater-1-frames", "rater-short"]
    run(project, *judges)
    sent = {(len(call.images), BUILT_IN["flickering"].description in call.text) for call in server.calls}
    assert sent == {(2, True), (1, True), (2, False)}
    assert sweep_judges(judges[0], [1], guidelines=True) == judges
