import pytest

from accounts.errors import UserError
from catalog.briefs import save_task
from catalog.models import Brief
from catalog.pictures import store_picture
from curation.candidates import decide, edit, find_candidates, ready, take_in
from curation.findings import record
from tests.curation.helpers import SECRET, run, standings
from tests.support.catalog import fill_project, picture_bytes


def imported(project, **prompts):
    for name, prompt in prompts.items():
        save_task(project, name, prompt=prompt)
    take_in(project)


def brief(project, name):
    return project.tasks.get(name=name).brief


def test_unlabelled_tasks_are_labelled_by_name_and_filtered(project, lmm):
    save_task(project, "given", prompt="A chair", tags={"s": "S1", "d": "D0", "k": "K1"})
    imported(project, hard="Forty drones weave", plain="An easy apple")
    run(project, "levels")
    assert standings(project) == {"given": "dropped", "hard": "open", "plain": "dropped"}
    assert (len(lmm.calls), project.tasks.filter(hidden=True).count()) == (2, 0)
    decide(project, ready(project), "accept", "expert-1")
    decide(project, plain := find_candidates(project, ["PLAIN"]), "reject", "expert-1")
    assert project.tasks.get(name="hard").tags == {"S": "2", "D": "1", "K": "0", "levels_by": "openai:gpt-4o"}
    assert project.tasks.get(hidden=True).name == "plain"
    assert Brief.objects.count() == 3  # No answer of a judge was outdated.
    decide(project, plain, "restore", "expert-1")
    run(project, "levels")
    assert (standings(project)["plain"], project.tasks.filter(hidden=True).count()) == ("open", 0)


def test_near_duplicates_are_dropped_with_no_lmm(project):
    imported(
        project,
        one="A baker folds dough on a marble counter while flour drifts through the morning light",
        two="A baker folds dough on a marble counter, while flour drifts through the evening light.",
        three="A baker pulls bread from an oven",
        four="一只橘猫在窗台上慢慢地伸了一个懒腰",
        five="一只橘猫在窗台上慢慢地伸了一个大懒腰",
    )
    run(project, "duplicates", lmm="")
    dropped = {each.name: each.setback.reason for each in project.candidates.filter(standing="dropped")}
    assert dropped.keys() == {"two", "five"}
    assert dropped["two"].endswith("with one.")


def test_rubrics_for_every_kind_of_task(project, lmm):
    frame = store_picture(picture_bytes())
    save_task(project, "own", prompt="A kite", rubric="Mine")
    save_task(project, "image", prompt="The ice melts", type="kft", first_frame=frame)
    save_task(project, "riddle", prompt="A tower leans", tags={"reasoning": "TRUE"})
    imported(project, text="Two dogs")
    run(project, "rubrics")
    assert (len(lmm.calls), brief(project, "text").rubric) == (2, "")
    save_task(project, "text", prompt="Three dogs")
    decide(project, ready(project), "accept", "expert-1")
    assert (brief(project, "own").rubric, brief(project, "own").written_by) == ("Mine", "")
    assert "1. The ice melts" in brief(project, "image").rubric
    assert "hints at: it topples" in brief(project, "riddle").rubric
    text = brief(project, "text")
    assert (text.prompt, text.written_by, "topples" in text.rubric) == ("Three dogs", "openai:gpt-4o", False)


def test_a_task_with_clips_keeps_its_prompt(project, lmm):
    fill_project(project, models=1, tasks=1)
    imported(project, bare="A kite")
    run(project, "enrich")
    prompts = dict(project.candidates.values_list("name", "prompt"))
    assert prompts == {"task-000": "A grey wall, take 000", "bare": "A kite, three of each"}


def test_frames_alone_get_a_prompt_and_the_safety_check_sees_them(project, lmm):
    save_task(project, "still", type="kft", first_frame=store_picture(picture_bytes()))
    imported(project, branded="A logo spins")
    run(project, "describe")
    run(project, "safety")
    assert standings(project) == {"still": "open", "branded": "dropped"}
    assert sorted(len(call.images) for call in lmm.calls) == [0, 1, 1]


def test_the_solver_filter_keeps_what_only_the_strong_model_can_do(project, lmm, studio):
    frame = store_picture(picture_bytes())
    save_task(project, "ends", prompt="A to B", type="flt", first_frame=frame, last_frame=frame)
    imported(project, a="A kite", b="A wave", c="A fox")
    solvers = {"strong": "openrouter:acme/strong", "weak": "openrouter:acme/weak"}
    run(project, "solver", tasks=["a", "ends"], **solvers)
    run(project, "solver", tasks=["b"], strong="openrouter:acme/strong", weak="middle")
    studio.faults.append("fail")
    run(project, "solver", tasks=["c"], **solvers)
    assert standings(project) == {"ends": "open", "a": "open", "b": "dropped", "c": "failed"}
    reasons = dict(project.findings.filter(step="solver").values_list("subject", "reason"))
    assert reasons["a"] == "Of 5, strong (strong) scored 5 and weak (weak) 1."
    assert (reasons["b"][:9], "safety filter" in reasons["c"]) == ("Too easy.", True)
    assert (len(studio.jobs), project.video_models.count()) == (6, 0)


def test_an_edit_beats_a_late_reply_and_cannot_reveal_the_outcome(project):
    imported(project, a="A marble is dropped into honey")
    before = project.candidates.get()
    edit(before, "expert-1", outcome=SECRET)
    record(before, "enrich", "openai:gpt-4o", prompt="Too late")
    with pytest.raises(UserError, match="hidden outcome"):
        edit(before, "expert-1", prompt=f"Honey, and {SECRET}.")
    decide(project, [before], "accept", "expert-1")
    assert brief(project, "a").prompt == "A marble is dropped into honey"
    assert SECRET in brief(project, "a").rubric


def test_the_rubric_follows_the_outcome_and_an_emptied_one_is_written_anew(project, lmm):
    imported(project, a="A tower leans")
    run(project, "rubrics")
    for outcome in ("it falls left", "it falls right"):
        edit(project.candidates.get(), "expert-1", outcome=outcome)
    assert (
        project.candidates.get().rubric.count("it falls")
        == project.candidates.get().rubric.count("right")
        == 1
    )
    edit(project.candidates.get(), "expert-1", prompt="A tree leans", rubric="")
    run(project, "rubrics")
    assert "It shows A tree leans" in project.candidates.get().rubric


def test_a_step_that_needs_an_lmm_says_so(project):
    imported(project, a="A kite")
    with pytest.raises(UserError, match="needs an LMM"):
        run(project, "safety", lmm="")
