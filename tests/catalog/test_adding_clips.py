import pytest

from catalog.briefs import save_task
from catalog.clips import add_clip, open_model
from catalog.frames import judge_frames
from catalog.models import Clip
from tests.support.catalog import draw_video, fill_project, quality_of


def test_only_a_change_makes_a_new_brief(project):
    first = save_task(project, "007", prompt="a\nb", rubric="sharp").brief
    assert save_task(project, "007", prompt="a\r\nb", tags={"S": "1"}).brief == first
    task = save_task(project, "007", prompt="c")
    assert [(brief.prompt, brief.rubric) for brief in task.briefs.order_by("pk")] == [
        ("a\nb", "sharp"),
        ("c", "sharp"),
    ]
    assert task.tags == {"S": "1"}


def test_the_same_file_changes_nothing_and_another_keeps_the_old_clip(project, tmp_path):
    task, model = save_task(project, "t"), open_model(project, "Wan 2")
    old = add_clip(task, model, draw_video(tmp_path / "a.mp4", 0.2))
    assert add_clip(task, open_model(project, "wan  2"), draw_video(tmp_path / "b.mp4", 0.2)) == old
    new = add_clip(task, model, draw_video(tmp_path / "a.mp4", 0.8))
    assert dict(Clip.objects.values_list("pk", "replaced")) == {old.pk: True, new.pk: False}
    assert (new.video.width, new.video.duration) == (96, 1.5)


def test_judges_and_researchers_see_the_clip(project, owner_client):
    filled = fill_project(project, 3, 2, type="flt")
    for clip in filled.clips:
        frames = judge_frames(clip.video, 4, 48)
        assert [frame.time for frame in frames] == [0, 0.5, 0.875, 1.375]
        thumbnail = owner_client.get(f"/projects/{project.pk}/clips/{clip.pk}/thumbnail").getvalue()
        for picture in (frames[0].jpeg, thumbnail):
            assert quality_of(picture) == pytest.approx(filled.quality[clip.model.name], abs=0.015)
