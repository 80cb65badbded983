import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from accounts.models import Role, User
from accounts.projects import create_project
from catalog.briefs import save_task
from catalog.models import Clip, Task
from tests.support.catalog import fill_project, picture_bytes


def test_a_task_is_written_and_its_versions_are_kept(owner_client, project):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x0131: "secret-model"})
    Image.new("RGB", (40, 20)).save(photo := io.BytesIO(), "JPEG", exif=exif)
    form = {"name": "door", "type": "kft", "prompt": "It <opens>", "tags": "S = 2"}
    assert "needs a first frame" in owner_client.post(f"/projects/{project.pk}/tasks/new", form).text
    frame = SimpleUploadedFile("a.jpg", photo.getvalue())
    url = owner_client.post(f"/projects/{project.pk}/tasks/new", {**form, "first_frame": frame}).url
    page = owner_client.post(url, {**form, "prompt": "It shuts"}, follow=True).text
    assert all(text in page for text in ("Version 2", "It &lt;opens&gt;", "It shuts"))
    task = Task.objects.get()
    kept = owner_client.get(f"/projects/{project.pk}/briefs/{task.brief_id}/frames/first").getvalue()
    assert (task.tags, Image.open(io.BytesIO(kept)).size, b"secret" in kept) == ({"S": "2"}, (20, 40), False)


def test_tasks_through_the_api(api, project):
    tasks = f"/api/v1/projects/{project.pk}/tasks"
    url = f"{tasks}/{save_task(project, 'a', prompt='p', rubric='r', written_by='an-lmm').pk}"
    assert api.post(tasks, {"name": " A"}).status_code == 400
    assert api.post(tasks, {"name": "b", "prompt": "words"}).status_code == 201
    assert api.patch(url, {"prompt": "q", "hidden": True}).json()["brief"]["written_by"] == "an-lmm"
    frame = SimpleUploadedFile("a.png", picture_bytes())
    task = api.put(f"{url}/frames", {"first_frame": frame}, format="multipart").json()
    assert (task["type"], task["hidden"], task["brief"]["has_first_frame"]) == ("kft", True, True)
    assert api.get(f"{url}/briefs").json()["count"] == 3
    assert [task["name"] for task in api.get(tasks, {"q": "WORD"}).json()["results"]] == ["b"]


def test_a_refused_edit_of_a_model_changes_nothing(api, owner, project):
    first, second, third = fill_project(project, 3, 1).models
    (foreign,) = fill_project(create_project("other", owner), 1, 1).models
    models = f"/api/v1/projects/{project.pk}/models"
    assert api.patch(f"{models}/{first.pk}", {"merged_into": second.pk}).json()["merged_into"] == second.pk
    before = api.get(models).json()
    for model, target in ((third, third), (third, first), (second, third), (third, foreign)):
        assert api.patch(f"{models}/{model.pk}", {"name": "new", "merged_into": target.pk}).status_code == 400
    assert "merge them" in api.patch(f"{models}/{third.pk}", {"name": "MODEL-01"}).json()["detail"]
    assert api.get(models).json() == before


def test_merging_and_excluding_show_in_the_grid(owner_client, project):
    filled, home = fill_project(project, 3, 1), f"/projects/{project.pk}"
    first, second, _ = filled.models
    owner_client.post(f"{home}/models/{first.pk}/", {"name": "old", "merged_into": second.pk})
    owner_client.post(f"{home}/clips/{filled.clips[2].pk}/exclude", {"reason": "all black"})
    assert all(
        text in owner_client.get(f"{home}/clips/").text for text in ("2 models", "2 samples", ">excluded<")
    )
    assert "Counts as model-01" in owner_client.get(f"{home}/models/").text
    assert "all black" in owner_client.get(f"{home}/clips/{filled.clips[2].pk}/").text


def test_the_grid_is_paged_and_finds_the_gaps(owner_client, api, project, django_assert_max_num_queries):
    filled = fill_project(project, 2, 45)
    filled.clips[-1].delete()
    with django_assert_max_num_queries(18):
        assert owner_client.get(f"/projects/{project.pk}/clips/").text.count("data-video") == 40
    page = owner_client.get(f"/projects/{project.pk}/clips/?gaps=on").text
    assert (page.count("data-video"), "task-044" in page) == (1, True)
    gaps = api.get(f"/api/v1/projects/{project.pk}/missing-clips").json()["results"]
    assert gaps == [{"task": filled.tasks[-1].pk, "model": filled.models[1].pk}]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("kind", ["models", "tasks"])
def test_deleting_takes_an_owner_and_the_typed_name(client, owner, project, kind):
    row = getattr(fill_project(project, 2, 2), kind)[0]
    url = f"/projects/{project.pk}/{kind}/{row.pk}/delete"
    client.force_login(
        project.memberships.create(user=User.objects.create_user("r"), role=Role.RESEARCHER).user
    )
    assert client.post(url, {"confirm": row.name}).status_code == 403
    client.force_login(owner)
    assert (client.post(url, {"confirm": "yes"}).status_code, Clip.objects.count()) == (400, 4)
    assert (client.post(url, {"confirm": row.name}).status_code, Clip.objects.count()) == (302, 2)
