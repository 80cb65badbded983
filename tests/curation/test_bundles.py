import json
import zipfile

import pytest

from accounts.errors import UserError
from accounts.projects import create_project
from catalog.briefs import save_task
from catalog.clips import keep_best, set_excluded
from catalog.editing import merge_model
from catalog.models import Clip
from curation.bundles.importing import import_bundle
from curation.models import Setup
from tests.support.catalog import fill_project


@pytest.fixture
def bundle(project, cli, tmp_path):
    filled = fill_project(project, models=2, tasks=2, samples=2, type="flt")
    task = save_task(
        project, "task-000", rubric="=1+1 水", tags={"licence": "CC0"}, written_by="openai:gpt-4o"
    )
    Setup.objects.create(task=task, aspect_ratio="3:2", resolution="720p", duration=5)
    set_excluded(filled.clips[0], True, "A watermark", "expert-1")
    keep_best(filled.clips[2], 2, "openai:gpt-4o")
    keep_best(filled.clips[3], 2, "expert-1")
    path = tmp_path / "a.zip"
    assert cli("curate", "export", "trial", path, "--format=json").json()["clips"] == 8
    return path


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, files):
    with zipfile.ZipFile(target := path.with_name("changed.zip"), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return target


def test_a_round_trip_changes_nothing(bundle, cli, tmp_path):
    zipped_again = rewritten(bundle, {f"folder/{name}": data for name, data in contents(bundle).items()})
    for path in (bundle, zipped_again):
        assert cli("curate", "import", "copy", path, "--format=json").json() == {"tasks": 2, "clips": 8}
    cli("curate", "export", "copy", again := tmp_path / "b.zip")
    assert contents(again) == contents(bundle)
    task = json.loads(contents(again)["benchmark.json"])["tasks"][0]
    assert (task["written_by"], task["setup"]["duration"]) == ("openai:gpt-4o", 5)
    assert task["clips"][0]["exclusion"]["reason"] == "A watermark"
    assert [clip.get("best", {}).get("chosen_by") for clip in task["clips"]] == [None, None, None, "expert-1"]
    assert Clip.objects.count() == 16


def test_merged_models_keep_all_their_samples(project, bundle, cli, tmp_path):
    merge_model(*project.video_models.order_by("-name"))
    cli("curate", "export", "trial", path := tmp_path / "b.zip")
    clips = json.loads(contents(path)["benchmark.json"])["tasks"][0]["clips"]
    assert [(clip["model"], clip["sample"]) for clip in clips] == [("model-00", n) for n in range(4)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"first_frame": "../a.zip"}, "not in the bundle"),
        ({"first_frame": "benchmark.json"}, "not a picture"),
        ({"clips": [{"model": "m", "sample": 0, "file": "benchmark.json"}]}, "not a video"),
        ({"clips": [{"model": "m", "sample": -1, "file": "x"}]}, "tasks.1.clips.0.sample"),
        ({"setup": {"aspect_ratio": "wide", "resolution": "720p", "duration": 5}}, "looks like 16:9"),
        ({"name": "TASK-000"}, "twice"),
        ({"name": "Ours"}, "another task named 'ours'"),
    ],
)
def test_a_fault_in_the_last_task_imports_nothing(bundle, owner, change, message):
    files = contents(bundle)
    manifest = json.loads(files["benchmark.json"])
    manifest["tasks"][-1] |= change
    save_task(other := create_project("other", owner), "ours", prompt="A kite")
    with pytest.raises(UserError, match=message):
        import_bundle(other, rewritten(bundle, files | {"benchmark.json": json.dumps(manifest)}), "a.zip")
    assert (other.tasks.count(), other.video_models.count()) == (1, 0)


def test_an_entry_is_never_written_where_its_name_says(bundle, project, settings, tmp_path):
    names = ["../escaped.txt", "../../escaped.txt", str(tmp_path / "escaped.txt")]
    import_bundle(project, rewritten(bundle, contents(bundle) | dict.fromkeys(names, b"x")), "a.zip")
    assert not [*settings.HOME.rglob("escaped.txt"), *tmp_path.rglob("escaped.txt")]
