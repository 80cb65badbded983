"""Outside rankings count only under names that are equal, or that the user has confirmed."""

import polars as pl
import pytest
from django.urls import reverse

from catalog.editing import rename
from reports.references import store_reference

OURS = ["Kling 3.0 Pro", "Veo 3.1", "wan2.7", "Sora"]
THEIRS = ["kling-3-pro (1080p)", "VEO  3.1", "Wan 2.6", "sora"]


@pytest.fixture
def reference(project, small, ask):
    small.study()
    for name, row in zip(OURS, ask("leaderboard")["models"], strict=True):
        rename(project.video_models.get(name=row["model"]), name)
    frame = pl.DataFrame({"model": THEIRS, "rank": [1.0, 2.0, 3.0, 4.0], "score": None})
    return store_reference(project, "Arena", frame)


def shared(ask):
    return {row["model"]: row["their_name"] for row in ask("references")["tables"]["ranks"]["rows"]}


def test_a_suggestion_counts_only_once_it_is_confirmed(project, reference, ask, api):
    address = f"/api/v1/projects/{project.pk}"
    entries = api.get(f"{address}/references").json()["results"][0]["entries"]
    assert [entry["suggested"] for entry in entries] == ["Kling 3.0 Pro", None, None, None]
    assert shared(ask) == {"Veo 3.1": "VEO  3.1", "Sora": "sora"}
    assert api.post(f"{address}/aliases", {"name": THEIRS[0], "model": OURS[0]}).status_code == 204
    assert api.post(f"{address}/aliases", {"name": THEIRS[2], "model": "nope"}).status_code == 400
    rename(project.video_models.get(name=OURS[0]), "Kling")
    assert shared(ask) == {"Kling": THEIRS[0], "Veo 3.1": "VEO  3.1", "Sora": "sora"}
    (row,) = ask("references")["tables"]["references"]["rows"]
    assert (row["models"], row["srcc"]) == (3, pytest.approx(1))


def test_the_form_can_refuse_an_equal_name_and_narrow_the_tasks(project, reference, ask, owner_client):
    assert "suggested" in owner_client.get(reverse("reports:references", args=[project.pk])).text
    form = {"name": THEIRS, "model": [*OURS[:3], ""], "task_type": "t2v"}
    owner_client.post(reverse("reports:save-reference", args=[project.pk, reference.pk]), form)
    assert set(shared(ask)) == set(OURS[:3])
    assert ask("references")["tables"]["references"]["rows"][0]["tasks"] == "T2V"


def test_the_command_confirms_names(reference, ask, cli):
    assert cli("match", "trial", "arena", "--alias", "unlisted=Sora").returncode == 1
    assert cli("match", "trial", "arena", "--accept-suggested", "--alias", "wan 2.6=wan2.7").returncode == 0
    assert set(shared(ask)) == set(OURS)
