"""Leaderboards of every slice and aspect, and two models head to head."""

import polars as pl
import pytest

import vidjury
from accounts.errors import UserError
from annotation.importing import import_study
from annotation.records import study_votes
from catalog.briefs import save_task
from catalog.files.votes import read_votes
from judging.results import judge_verdicts


def imported(project, rows, name="imported"):
    frame = pl.DataFrame(rows, ["task", "model_a", "model_b", "winner", "aspect"], orient="row")
    return import_study(project, name, read_votes(frame), {})


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({}, lambda task: True),
        ({"type": "i2v"}, lambda task: task.type != "t2v"),
        ({"tag": ["d = 1"], "type": "t2v"}, lambda task: task.tags["D"] == "1" and task.type == "t2v"),
        ({"tag": ["S=1", "S=2", "K=0"]}, lambda task: task.tags["S"] in "12" and task.tags["K"] == "0"),
    ],
)
def test_a_slice_ranks_as_a_file_of_its_votes_does(small, ask, options, wanted):
    votes = study_votes(small.study()).filter(
        pl.col("task").is_in([t.name for t in small.tasks if wanted(t)])
    )
    assert ask("leaderboard", **options)["models"] == vidjury.rank(votes).rows()


def test_the_command_ranks_the_named_judges_together(project, small, cli):
    verdicts = pl.concat(judge_verdicts(project, small.judge(index)) for index in range(2))
    judges = ["--judge", "judge-01", "--judge", "JUDGE-02"]
    board = cli("leaderboard", "trial", *judges, "--method", "paper", "--format", "json").json()
    assert board["method"] == "raven"
    assert board["models"] == vidjury.rank(verdicts, both_orders=True, method="raven").rows()
    assert "Method: pooled" in cli("leaderboard", "trial", *judges).stdout
    failed = cli("leaderboard", "trial", "--study", "none")
    assert (failed.returncode, "no study named 'none'" in failed.stderr) == (1, True)


def test_aspects_are_never_mixed(project, ask):
    asked = [("flickering", "model_a"), ("dynamic_degree", "model_b"), ("look", "model_b")]
    imported(project, [(f"t{i}", "a", "b", winner, aspect) for i in range(3) for aspect, winner in asked])
    board = ask("leaderboard")
    assert (board["aspect"], board["votes"], board["models"][0]["model"]) == ("flickering", 3, "a")
    assert any("Only flickering is shown" in note for note in board["notes"])
    assert ask("leaderboard", aspect="Look")["models"][0]["model"] == "b"
    with pytest.raises(UserError, match="no aspect named"):
        ask("leaderboard", aspect="smell")


def test_win_rates_count_a_tie_as_half_and_leave_out_skips(project, ask):
    winners = ["model_a", "model_a", "tie", "model_b", "unanswered"]
    imported(project, [("t", "b", "a", winner, "") for winner in winners] + [("t", "c", "a", "tie", "")])
    board = ask("leaderboard")
    rates = {row["model"]: row for row in board["tables"]["win-rates"]["rows"]}
    assert (rates["b"]["against a"], rates["a"]["against b"], rates["b"]["against c"]) == (0.625, 0.375, None)
    assert board["facts"]["unanswered"] == 1
    listed = ask("pairs", model="b")["tables"]["pairs"]["rows"]
    assert listed == [
        {"task": "t", "model": "b", "against": "a", "wins": 2, "losses": 1, "ties": 1, "unanswered": 1}
    ]


def test_head_to_head_is_the_same_from_either_side(scene, ask):
    scene.study(protocol="all-pairs")
    best, *_, worst = (row["model"] for row in ask("leaderboard")["models"])
    forward, backward = (ask("head-to-head", model=a, against=b) for a, b in [(best, worst), (worst, best)])
    assert forward["summary"].startswith(f"{best} is better than {worst}")
    assert backward["summary"].startswith(f"{worst} is worse than {best}")
    assert 0 < forward["facts"]["lead_low"] == -backward["facts"]["lead_high"]
    assert forward["facts"]["wins"] == sum(row["losses"] for row in backward["tables"]["tasks"]["rows"])
    scopes = {row["slice"]: row["scope"] for row in forward["tables"]["slices"]["rows"]}
    assert (scopes["T2V"], scopes["KFT"]) == ("tasks like these", "these tasks only")


def test_models_that_never_met_are_not_compared(project, ask):
    imported(project, [("t", "a", "b", "model_a", ""), ("t", "c", "d", "model_a", "")])
    assert {row["group"] for row in ask("leaderboard")["tables"]["models"]["rows"]} == {1, 2}
    meeting = ask("head-to-head", model="a", against="d")
    assert meeting["facts"]["lead"] is None
    assert "tasks" not in meeting["tables"]


def test_the_failure_case_is_the_reversed_task_that_has_enough_models(project, ask):
    pairs = [("a", "b"), ("a", "c"), ("b", "c"), ("a", "d"), ("b", "d"), ("c", "d")]
    rows = [(f"usual-{i}", a, b, "model_a", "") for i in range(6) for a, b in pairs]
    rows += [("reversed", a, b, "model_b", "") for a, b in pairs] + [("a-thin-one", "a", "b", "model_b", "")]
    imported(project, rows)
    cases = ask("failure-cases")["tables"]["failure-cases"]["rows"]
    assert [(case["task"], case["srcc"]) for case in cases] == [
        ("reversed", -1),
        ("usual-0", 1),
        ("usual-1", 1),
    ]
    assert (cases[0]["risen"], cases[0]["fallen"]) == ("d", "a")


def test_the_make_up_counts_levels_and_words(project, small, ask):
    save_task(project, small.tasks[0].name, prompt="The cats chase a cat past two Walls. 奔跑")
    made = ask("make-up")
    assert made["facts"] == {"t2v": 3, "kft": 1, "flt": 1}
    assert sum(row["tasks"] for row in made["tables"]["levels"]["rows"]) == 5
    words = {row["T2V: word"]: row["T2V: count"] for row in made["tables"]["words"]["rows"]}
    assert (words["wall"], words["cat"], words["奔跑"], "the" in words) == (3, 2, 1, False)
