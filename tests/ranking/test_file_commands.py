import json
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import vidjury
from ranking.world import WorldSettings, make_world
from tests.support.comparisons import as_rows

WORLD = make_world(0, WorldSettings(models=8, tasks=6))
VOTES, VERDICTS = as_rows(WORLD.votes(0)), as_rows(WORLD.verdicts(0))


@pytest.fixture
def human(tmp_path):
    pl.DataFrame(VOTES).write_csv(path := tmp_path / "human.csv")
    return path


@pytest.fixture
def verdicts(tmp_path):
    pl.DataFrame(VERDICTS).rename({"annotator": "judge"}).write_csv(path := tmp_path / "verdicts.csv")
    return path


def test_a_path_rows_and_data_frames_give_what_the_command_prints(cli, human):
    document = cli("rank", human, "--format", "json").json()
    assert {"model", "rank", "elo", "ci_low", "ci_high", "votes"} <= document["models"][0].keys()
    assert [row["rank"] for row in document["models"]] == list(range(1, 9))
    for source in (human, str(human), VOTES, pd.DataFrame(VOTES), pl.DataFrame(VOTES)):
        assert vidjury.rank(source).document() == document


def test_the_papers_run(cli, verdicts):
    options = ["--both-orders", "--method", "paper", "--bootstrap", "pairs", "--format", "json"]
    document = cli("rank", verdicts, *options).json()
    assert (document["method"], document["groups"][0]["interval_scope"]) == ("raven", "pairs")


def test_one_judge_of_several(cli, verdicts):
    ran = cli("rank", verdicts, "--both-orders", "--judge", "simulated-judge-2", "--format", "json")
    assert ran.json()["votes"] == len(VERDICTS) // 3
    assert "The votes name simulated-judge-1" in cli("rank", verdicts, "--judge", "other").stderr


def test_the_text_names_the_method_and_marks_close_models(cli, human):
    text, best = cli("rank", human).stdout, vidjury.rank(human).standings[0]
    line = next(line for line in text.splitlines() if best.model in line)
    assert line.split()[:3] == ["1", best.model, f"{best.elo:.0f}"]
    assert all(word in text for word in ("pooled", "consensus", "% ≈", "whole tasks"))


def test_agreement_and_its_matrix(cli, human, tmp_path):
    document = cli("agreement", human, "--matrix", tmp_path / "matrix.csv", "--format", "json").json()
    assert document == vidjury.agreement(VOTES).document()
    assert document["ci_low"] < document["alpha"] < document["ci_high"]
    assert pl.read_csv(tmp_path / "matrix.csv").shape == (2 * document["units"], 6 + 5)
    assert f"α: {document['alpha']:.3f}" in cli("agreement", human).stdout


def test_the_matrix_never_overwrites_a_file(cli, human):
    before = human.read_bytes()
    assert cli("agreement", human, "--matrix", human).returncode == 1
    assert human.read_bytes() == before


def test_undefined_alpha_is_said_in_words(cli, tmp_path):
    (path := tmp_path / "ties.csv").write_text("annotator,model_a,model_b,winner\n1,a,b,tie\n2,a,b,tie\n")
    assert (
        "α is undefined: every shared vote is a tie.\nRaw agreement: 100.0%" in cli("agreement", path).stdout
    )
    assert cli("agreement", path, "--format", "json").json()["alpha"] is None


def test_judges_are_named_by_their_column_or_their_file(cli, human, verdicts, tmp_path):
    alone = pl.read_csv(verdicts).filter(judge="simulated-judge-1").drop("judge")
    alone.write_csv(tmp_path / "mine.csv")
    arguments = ["compare", human, verdicts, tmp_path / "mine.csv", "--both-orders"]
    rows = {row.pop("judge"): row for row in cli(*arguments, "--format", "json").json()["judges"]}
    assert len(rows) == 4
    assert rows["mine"] == rows["simulated-judge-1"]
    assert all(0 < rows["mine"][name] <= 1 for name in ("srcc", "krcc", "confident", "accuracy"))
    assert "Human ceiling (each annotator against the rest)" in cli(*arguments).stdout


@pytest.mark.parametrize("command", ["rank", "agreement", "compare"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", ["empty"]),
        ("model_a,model_b,winner\na,b,tie\nc,c,tie\n", ["3", "'c' is compared with itself"]),
        ("model_a,model_b,winner\na,b,tie\na,b,perhaps\n", ["3", "perhaps"]),
        ("model_a,model_b\na,b\n", ["winner"]),
    ],
)
def test_bad_files_are_refused_by_name_row_and_cause(cli, human, tmp_path, command, content, words):
    (path := tmp_path / "bad.csv").write_text(content)
    ran = cli(command, *[human] * (command == "compare"), path)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert all(word in ran.stderr.replace(str(tmp_path), "") for word in ["bad.csv", *words])


def test_importing_is_light_and_ranking_needs_no_django(human):
    script = f"""import json, sys, vidjury
light = "numpy" not in sys.modules
vidjury.rank({str(human)!r})
print(json.dumps([light, [name for name in ("django", "scipy.stats", "pandas") if name in sys.modules]]))"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", script])) == [True, []]
