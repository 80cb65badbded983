"""The offline folder: whole, private, the same each time, and true to its own commands."""

import html
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import vidjury
from annotation.people import invite
from annotation.simulation import simulate_votes
from catalog.editing import rename
from catalog.files.votes import read_votes
from judging.imported import store_imported
from judging.models import Judge
from judging.results import judge_verdicts
from reports.data import ProjectData
from reports.folder.votes import DataFiles
from reports.items import ITEMS
from reports.options import Options
from reports.references import store_reference
from tests.support.results import Scene

NOT_IN_THE_VOTES = ("cost_per_thousand", "baseline")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def numbers(value):
    if isinstance(value, dict):
        return [n for key in sorted(value) if key not in NOT_IN_THE_VOTES for n in numbers(value[key])]
    if isinstance(value, list):
        return [n for entry in value for n in numbers(entry)]
    return [value] if isinstance(value, int | float) else []


def check_whole(folder):
    for page in folder.glob("*.html"):
        for target in re.findall(r'(?:href|src)="([^"#]+)', page.read_text()):
            assert (folder / html.unescape(target)).is_file(), (page.name, target)
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "-draftmode", "tables.tex"]
        subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def test_no_report_is_written_of_nothing(project, cli, tmp_path):
    failed = cli("report", "trial", "--out", tmp_path)
    assert (failed.returncode, "no votes or verdicts" in failed.stderr) == (1, True)
    assert not contents(tmp_path)


@pytest.mark.slow
def test_every_item_is_there_and_its_commands_give_its_numbers(project, cli, tmp_path, monkeypatch):
    scene = Scene(project, models=4, tasks=5, annotators=2, judges=2)
    study = scene.study("the 'first' study")
    simulate_votes(invite(study, "expert-unfinished"), scene.answer(0), 2)
    scene.judge(0), scene.judge(1), scene.scorer()
    rename(scene.models[0], "=可灵")
    store_reference(
        project,
        "Arena",
        pl.DataFrame({"model": ["=可灵", "model-02", "model-01"], "rank": [1.0, 2, 3], "score": None}),
    )
    files = cli("report", "trial", "--out", tmp_path, "--format", "json").json()["files"]
    for name in set(ITEMS) - {
        "pair",
        "pairs",
        "corrected",
        "anchor-splits",
        "change",
        "ratings",
        "aspect-accuracy",
        "sweeps",
    }:
        assert any(file.startswith(f"json/{name}") for file in files), name
    assert not [name for name, content in contents(tmp_path).items() if b"expert-" in content]
    check_whole(tmp_path)

    project.delete(), Judge.objects.all().delete()
    monkeypatch.chdir(tmp_path)
    compared = 0
    for line in (tmp_path / "reproduce.sh").read_text().splitlines():
        if line.startswith("vidjury"):
            command, _, target = line.partition(" > reproduced/")
            ran = cli(*shlex.split(command)[1:])
            assert ran.returncode == 0, (line, ran.stderr)
            if target:
                ours, again = (
                    json.loads(Path("json", target.replace(".from-file", "")).read_bytes()),
                    ran.json(),
                )
                ours = {key: ours[key] for key in again}
                if target.startswith("ensembles"):  # The choice goes by cost, where that is known.
                    ours, again = (side["tables"]["combinations"] for side in (ours, again))
                assert numbers(again) == pytest.approx(numbers(ours), abs=1e-6), line
                compared += 1
    assert compared > 25


@pytest.mark.slow
def test_llmfao_gives_a_complete_report_with_the_same_bytes_each_time(site, public_data, tmp_path):
    data, first, second = public_data / "llmfao", tmp_path / "first", tmp_path / "second"
    site.run("import", "votes", "llmfao", data / "crowd-comparisons.csv", "--as", "crowd")
    for judge in ("gpt3", "gpt4"):
        site.run("import", "verdicts", "llmfao", data / f"{judge}-crowd-comparisons.csv", "--as", judge)
    site.run("report", "llmfao", "--out", first)
    site.run("report", "llmfao", "--out", second)
    assert contents(first) == contents(second)
    check_whole(first)
    read = {path.stem: json.loads(path.read_bytes()) for path in (first / "json").iterdir()}
    assert len(read["leaderboard-crowd"]["models"]) == len(read["leaderboard-judges"]["models"]) == 59
    assert read["agreement-crowd"]["alpha"] == pytest.approx(0.291, abs=5e-4)
    assert [row["judge"] for row in read["judges-crowd"]["judges"]] == ["gpt4", "gpt3"]
    assert {"ensembles-crowd", "disagreement-crowd", "ablations-crowd", "make-up"} <= set(read)
    assert "124 annotators cast 8,931 votes on 59 models and 13 tasks" in (first / "methods.tex").read_text()


@pytest.mark.slow
def test_a_second_report_replaces_only_the_first_and_its_script_runs(site, tmp_path):
    (votes := tmp_path / "votes.csv").write_text("model_a,model_b,winner\na,b,model_a\na,b,tie\n")
    site.run("import", "votes", "one", votes, "--as", "old")
    site.run("import", "votes", "two", votes, "--as=-$(touch planted); 'new'")
    (out := tmp_path / "out").mkdir()
    (out / "index.html").write_text("mine")
    assert "would be overwritten" in site.run("report", "one", "--out", out, check=False).stderr
    assert contents(out) == {"index.html": b"mine"}
    (out / "index.html").rename(out / "notes.html")
    site.run("report", "one", "--out", out)
    site.run("report", "two", "--out", out)
    assert (out / "notes.html").read_text() == "mine"
    assert not [name for name in contents(out) if "old" in name]

    (launcher := tmp_path / "vidjury").write_text(
        f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m vidjury "$@"\n'
    )
    launcher.chmod(0o755)
    environment = site.environment | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "reproduce.sh"], cwd=out, env=environment, check=True)
    (again,) = (out / "reproduced").glob("leaderboard*new.json")
    assert (
        json.loads(again.read_bytes())["models"]
        == json.loads((out / "json" / again.name).read_bytes())["models"]
    )
    assert not (out / "planted").exists()


def test_an_adaptive_judges_file_ranks_as_the_judge_does(project):
    Scene(project, models=4, tasks=5).judge(0)
    frame = judge_verdicts(project, Judge.objects.get()).with_columns(phase=pl.lit("efficient"))
    store_imported(project, "adaptive", frame, source="verdicts.csv", both_orders=True)
    files = dict(DataFiles(ProjectData(project)).files(Options.of({"judge": ["adaptive"]})))
    written = read_votes(io.BytesIO(files["data/verdicts-adaptive.csv"]), name="verdicts.csv")
    assert vidjury.rank(written, both_orders=True).rows() == vidjury.rank(frame, both_orders=True).rows()
