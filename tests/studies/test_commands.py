import csv
import io

import pytest

from annotation.models import Study
from annotation.people import change_annotator
from annotation.records import study_votes
from catalog.files.votes import read_votes
from tests.support.catalog import fill_project
from tests.support.studies import Voter


def test_create_invite_and_vote(cli, client, project):
    fill_project(project, 3, 6)
    options = ["--tag", "s=1", "--tag", "S=2", "--sample", 2, "--model", "Model-00", "--model", "model-02"]
    made = cli(
        "study", "create", "trial", "main", *options, "--constant", "beta=0.5", "--format", "json"
    ).json()
    assert (len(made["models"]), made["min_watch"], made["constants"]) == (2, 1, {"beta": 0.5})
    assert sorted(task.tags["S"] for task in Study.objects.get().tasks.all()) == ["1", "2"]
    invited = cli("study", "invite", "trial", "main", "expert-1", "--format", "json").json()
    assert cli("study", "invite", "trial", "main", "expert-1").stdout.strip() == invited["link"]
    bearer = {"Authorization": f"Bearer {invited['token']}"}
    assert {"assignment", "task", "left", "right"} <= set(client.get("/api/v1/next", headers=bearer).json())
    assert "3 models" in cli("study", "add", "trial", "main", "--model", "model-01").stdout
    assert "paused" in cli("study", "pause", "trial", "main").stdout
    assert "expert-1" in cli("study", "status", "trial", "main").stdout
    cli("study", "revoke", "trial", "main", "expert-1")
    assert client.get("/api/v1/next", headers=bearer).status_code == 401


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("create trial MAIN", "already has a study"),
        ("create empty new", "Import clips first"),
        ("create trial new --protocol swiss", "no protocol 'swiss'"),
        ("create trial new --min-watch nan", "minimum watch time"),
        ("create trial new --repeat-every -1", "repeat_every"),
        ("create trial new --sampling all", "sampling"),
        ("create trial new --model sora", "no model named 'sora'"),
        ("create trial new --tag S=9", "S=9"),
        ("create trial new --sample 3", "from 2 tasks"),
        ("create trial new --constant beta", "beta must be a number"),
        ("invite trial other a", "Its studies: main"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(cli, study, arguments, message):
    ran = cli("study", *arguments.split())
    assert (ran.returncode, message in ran.stderr, Study.objects.count()) == (1, True, 1), ran.stderr


def test_the_export_holds_the_votes_that_count_and_reads_back(cli, study):
    voter, other = Voter(study, "=expert"), Voter(study, "other")
    voter.post("undo", voter.vote("tie"))
    voter.vote("skip", note="=1+1")
    voter.finish(), other.finish()
    change_annotator(other.annotator, excluded=True)
    text = cli("export", "votes", "trial", "--study", "main").stdout
    assert text.startswith("task,model_a,model_b,winner,annotator,phase,")
    assert "'=expert" in text
    assert read_votes(io.BytesIO(text.encode()), name="votes.csv").equals(study_votes(study)[1:])
    rows = list(
        csv.DictReader(io.StringIO(cli("export", "votes", "trial", "--study", "main", "--all").stdout))
    )
    assert sorted(row["left_out"] for row in rows) == [""] * 12 + ["annotator excluded"] * 12 + ["undone"]
    assert "'=1+1" in {row["note"] for row in rows}
