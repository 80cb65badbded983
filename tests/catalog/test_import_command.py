import io
import json
import os
import zipfile

import pytest

from accounts.models import Project
from catalog.briefs import save_task
from catalog.editing import rename
from catalog.frames import judge_frames
from catalog.models import Brief, Clip, Sampling, Task, VideoModel
from catalog.revision import revision
from catalog.selection import lineups
from tests.support.catalog import draw_video, picture_bytes, quality_of, video_bytes

pytestmark = pytest.mark.django_db


@pytest.fixture
def folder(tmp_path):
    for name, quality in {"a/t1": 0.1, "a/t2": 0.2, "b/t1": 0.3}.items():
        draw_video(tmp_path / f"{name}.mp4", quality)
    (tmp_path / "a/.DS_Store").touch()
    (tmp_path / "a/._t1.mp4").touch()
    (tmp_path / "first.png").write_bytes(picture_bytes())
    (tmp_path / "prompts.csv").write_text("task,prompt,first_frame,S\nt1,one,first.png,2\nt2,two,,3\n")
    return tmp_path


@pytest.fixture
def run(cli):
    return lambda *arguments: cli("import", "clips", "p", *arguments, "--format", "json").json()


def shown():
    """The quality that each current clip really shows, by model, prompt and sample."""
    return {
        (clip.model.name, clip.task.brief.prompt, clip.sample): round(
            quality_of(judge_frames(clip.video, 1)[0].jpeg), 1
        )
        for clip in Clip.objects.filter(replaced=False)
    }


def test_clips_go_in_and_gaps_are_shown(cli, folder):
    ran = cli("import", "clips", "p", folder, "--prompts", folder / "prompts.csv")
    assert ["b", "1", "1", "t2"] in [line.split() for line in ran.stdout.splitlines()]
    assert shown() == {("a", "one", 0): 0.1, ("a", "two", 0): 0.2, ("b", "one", 0): 0.3}
    assert [(t.type, t.tags) for t in Task.objects.order_by("name")] == [
        ("kft", {"S": "2"}),
        ("t2v", {"S": "3"}),
    ]


def test_a_dry_run_writes_nothing(run, folder):
    report = run(folder, "--dry-run")
    assert report["matched"][1] == {
        "file": "a/t2.mp4",
        "model": "a",
        "task": "t2",
        "sample": 0,
        "prompt": "two",
    }
    assert report["missing"] == [{"model": "b", "task": "t2"}]
    assert not Project.objects.exists()


def test_importing_again_changes_nothing_even_after_edits(run, folder):
    run(folder)
    project = Project.objects.get()
    rename(save_task(project, "t1", prompt="edited", rubric="sharp"), "first")
    rename(VideoModel.objects.get(name="a"), "Model A")
    os.utime(folder / "a/t2.mp4")
    before = revision(project.pk), shown(), Brief.objects.count()
    assert run(folder)["unchanged"] == 3
    assert (revision(project.pk), shown(), Brief.objects.count()) == before


def test_a_model_under_its_old_and_new_name_fills_each_place_once(run, folder):
    run(folder)
    rename(VideoModel.objects.get(name="b"), "c")
    draw_video(folder / "c/t1.mp4", 0.9)
    assert [problem["file"] for problem in run(folder)["unmatched"]] == ["c/t1.mp4"]


def test_changed_files_and_prompts_make_new_versions(run, folder):
    run(folder)
    draw_video(folder / "a/t2.mp4", 0.9)
    (folder / "prompts.csv").write_text("task,prompt\nt1,one\nt2,second\n")
    report = run(folder)
    assert (report["replaced"], report["unchanged"], report["tasks_changed"]) == (1, 2, 1)
    assert shown()["a", "second", 0] == 0.9
    assert (Clip.objects.count(), Brief.objects.count()) == (4, 3)


def test_unreadable_clips_are_named_and_the_rest_go_in(cli, folder):
    (folder / "b/t2.mp4").write_text("<html>quota exceeded</html>")
    (folder / "b/t2_1.mp4").symlink_to("gone.mp4")
    os.mkfifo(folder / "b/t2_2.mp4")
    (folder / "b/up").symlink_to("..")
    ran = cli("import", "clips", "p", folder)
    assert (ran.returncode, Clip.objects.count()) == (0, 3)
    assert all(f"Unreadable: b/{name}.mp4" in ran.stdout for name in ("t2", "t2_1", "t2_2"))


@pytest.mark.parametrize(
    ("prompts", "cause"),
    [
        ("task,prompt\nother,words\n", "No file in"),
        ("task,prompt,first_frame\nt1,one,\nt2,two,gone.png\n", "row 3: the reference frame gone.png"),
        ("task,prompt,first_frame\nt1,one,\nt2,two,a/t1.mp4\n", "row 3, first_frame: It is not a picture"),
    ],
)
def test_bad_prompts_leave_nothing_half_imported(cli, folder, prompts, cause):
    (folder / "prompts.csv").write_text(prompts)
    ran = cli("import", "clips", "p", folder)
    assert (ran.returncode, Task.objects.count()) == (1, 0)
    assert cause in ran.stderr


def test_an_uncertain_base_is_asked_or_refused_and_can_be_put_right(cli, run, tmp_path, monkeypatch):
    draw_video(tmp_path / "a/0001.mp4", 0.1)
    draw_video(tmp_path / "a/0002.mp4", 0.2)
    (tmp_path / "prompts.txt").write_text("one\ntwo\nthree\n")
    refused = cli("import", "clips", "p", tmp_path)
    assert (refused.returncode, Task.objects.count()) == (1, 0)
    assert "--index-base 1  it shows 'one'" in refused.stderr
    terminal = io.StringIO("2\n0\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    cli("import", "clips", "p", tmp_path)
    assert shown() == {("a", "two", 0): 0.1, ("a", "three", 0): 0.2}
    run(tmp_path, "--index-base", 1)
    assert shown() == {("a", "one", 0): 0.1, ("a", "two", 0): 0.2}


def test_categories_count_from_one_each(run, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/1_consistent_attr.txt").write_text("blue car\nred car\n")
    (tmp_path / "lists/7_numeracy.txt").write_text("two dogs\n")
    for name, quality in {
        "consistent_attr/0001": 0.1,
        "consistent_attr/0002": 0.2,
        "numeracy_7/0001": 0.3,
    }.items():
        draw_video(tmp_path / f"videos/m/{name}.mp4", quality)
    run(tmp_path / "videos", "--prompts", tmp_path / "lists")
    assert shown() == {("m", "blue car", 0): 0.1, ("m", "red car", 0): 0.2, ("m", "two dogs", 0): 0.3}


def test_a_zip_with_a_table_that_has_no_ids(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr(
            "bench/prompts.csv", "prompt,concept,motion_level\nwaves,physics,high\nfog,scene,low\n"
        )
        archive.writestr("bench/m/0.mp4", video_bytes(0.1))
        archive.writestr("bench/m/1.mp4", video_bytes(0.2))
    run(tmp_path / "all.zip")
    assert shown() == {("m", "waves", 0): 0.1, ("m", "fog", 0): 0.2}
    assert Task.objects.get(name="fog").tags == {"concept": "scene", "motion_level": "low"}


def test_ravens_release_is_read_as_it_is(run, tmp_path):
    (tmp_path / "tasks/kft").mkdir(parents=True)
    (tmp_path / "first.png").write_bytes(picture_bytes())
    task = {"task_id": "k1", "task_type": "kft", "prompt": "go", "references": {"first": "first.png"}}
    (tmp_path / "tasks/kft/k1.json").write_text(json.dumps(task))
    rows = [
        {
            "task_id": "k1",
            "model": "m",
            "model_version": "1",
            "video_path": f"v/{name}.mp4",
            "selected": name == "y",
        }
        for name in "xyz"
    ]
    (tmp_path / "clips.jsonl").write_text("\n".join(map(json.dumps, rows)))
    draw_video(tmp_path / "v/x.mp4", 0.1)
    draw_video(tmp_path / "v/y.mp4", 0.2)
    report = run(tmp_path, "--prompts", tmp_path / "tasks", "--manifest", tmp_path / "clips.jsonl")
    assert shown() == {("m", "go", 0): 0.1, ("m", "go", 1): 0.2}
    assert [problem["file"] for problem in report["unreadable"]] == ["v/z.mp4"]
    for seed in range(8):
        (lineup,) = lineups(Project.objects.get(), Sampling.BEST, seed)
        assert [clip.sample for clip in lineup.clips.values()] == [1]
