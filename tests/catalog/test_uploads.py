import io
import stat
import zipfile
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from catalog.models import Clip, ClipImport, Task
from catalog.tasks import resume_imports
from tests.support.catalog import draw_video, picture_bytes, video_bytes


@pytest.fixture
def url(api, project):
    imports = f"/api/v1/projects/{project.pk}/imports"
    return f"{imports}/{api.post(imports).json()['id']}"


@pytest.fixture
def send(api, url):
    def send(files, **fields):
        uploads = [SimpleUploadedFile("blob", content) for content in files.values()]
        return api.post(f"{url}/files", {"file": uploads, "path": list(files), **fields}, format="multipart")

    return send


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def staged(url):
    return list((settings.MEDIA_ROOT / "uploads" / url.rpartition("/")[2]).glob("*"))


def test_files_are_sent_planned_fixed_and_imported(api, url, send):
    prompts = b"uid,prompt,first_frame\nfox,A fox,refs\\fox.png\nowl,An owl,\n"
    send({"b/prompts.csv": prompts, "b/refs/fox.png": picture_bytes(), "b/m/fox.mp4": video_bytes(0.1)})
    send({"b/m/final.mp4": video_bytes(0.2), "b/m/.DS_Store": b""})
    assert api.post(f"{url}/finish").json()["stage"] == "ready"
    api.patch(url, {"columns": ["task=uid"]})
    plan = api.get(f"{url}/plan").json()
    assert [problem["file"] for problem in plan["unmatched"]] == ["b/m/final.mp4"]
    assert not Task.objects.exists()
    api.patch(url, {"fixes": [{"file": "b/m/final.mp4", "model": "M", "task": "OWL"}]})
    done = api.post(f"{url}/start").json()
    assert (done["stage"], done["done"], done["outcome"]["added"]) == ("done", 2, 2)
    assert set(Clip.objects.values_list("task__name", "task__type")) == {("fox", "kft"), ("owl", "t2v")}
    assert not staged(url)


def test_pieces_may_come_twice_and_in_any_order_but_must_all_come(api, url, send):
    whole = video_bytes()
    for _ in range(2):
        send({"sora/task-1.mp4": whole[500:]}, offset=[500], size=[len(whole)])
    assert "Only part of sora/task-1.mp4" in api.post(f"{url}/finish").json()["detail"]
    send({"sora/task-1.mp4": whole[:500]}, offset=[0], size=[len(whole)])
    api.post(f"{url}/finish")
    assert api.post(f"{url}/start").json()["outcome"]["added"] == 1


def test_no_name_or_link_in_an_upload_reaches_outside(api, url, send, tmp_path):
    outside = draw_video(tmp_path / "outside.mp4")
    link = zipfile.ZipInfo("sora/task-link.mp4")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    up = "../" * 12 + str(tmp_path).lstrip("/")
    entries = [(f"{up}/a.mp4", b"x"), (f"{tmp_path}/b.mp4", b"x"), (link, str(outside))]
    send({"all.zip": zipped([*entries, ("sora/task-1.mp4", video_bytes(0.1))]), f"{up}/c.mp4": b"x"})
    api.post(f"{url}/finish")
    api.patch(url, {"layout": "model/task"})
    assert api.post(f"{url}/start").json()["outcome"]["added"] == 1
    assert Clip.objects.get().source == "sora/task-1.mp4"
    assert list(tmp_path.iterdir()) == [outside]


@pytest.mark.parametrize("prefix", ["/", "../" * 12])
def test_uploaded_prompts_cannot_name_a_picture_on_the_server(api, url, send, tmp_path, prefix):
    (tmp_path / "private.png").write_bytes(picture_bytes())
    send({"prompts.csv": f"task,prompt,first_frame\nt,go,{prefix}{tmp_path}/private.png\n".encode()})
    api.post(f"{url}/finish")
    assert "private.png was not found" in api.post(f"{url}/start").json()["detail"]
    assert api.patch(url, {"prompts": [str(tmp_path / "private.png")]}).status_code == 400


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped([("m/t.mp4", video_bytes())])[:-30], "cannot be unpacked"),
        (zipped([("m/t.mp4", b"x")], zipfile.ZIP_BZIP2), "compression method"),
    ],
    ids=["cut short", "bzip2"],
)
def test_a_bad_zip_is_explained_and_can_be_replaced(api, url, send, content, cause):
    send({"all.zip": content})
    assert cause in api.post(f"{url}/finish").json()["error"]
    send({"again.zip": zipped([("sora/task-1.mp4", video_bytes())])})
    assert api.post(f"{url}/finish").json()["error"] == ""


def test_a_name_zipped_on_macos_finds_its_prompt(api, url, send):
    name = "m/fac\u0327ades-0.mp4".encode()
    placeholder = "x" * len(name)
    packed = zipped([(placeholder, video_bytes()), ("__MACOSX/m/._a.mp4", b""), ("prompts.txt", "façades")])
    send({"all.zip": packed.replace(placeholder.encode(), name)})
    api.post(f"{url}/finish")
    plan = api.get(f"{url}/plan").json()
    assert ([match["task"] for match in plan["matched"]], plan["unmatched"]) == (["façades"], [])


def test_an_import_that_a_dead_worker_left_is_taken_up(api, url, send):
    send({"sora/task-1.mp4": video_bytes()})
    api.post(f"{url}/finish")
    ClipImport.objects.update(state="importing")
    resume_imports.call_local()
    assert not Clip.objects.exists()
    ClipImport.objects.update(last_active=timezone.now() - timedelta(minutes=6))
    resume_imports.call_local()
    assert api.get(url).json()["outcome"]["added"] == 1


def test_forgotten_uploads_are_removed(url, send):
    send({"sora/task-1.mp4": video_bytes()})
    assert staged(url)
    ClipImport.objects.update(last_active=timezone.now() - timedelta(days=8))
    resume_imports.call_local()
    assert not staged(url)


def test_a_worker_with_another_disk_gets_the_files_from_the_storage(api, url, send, settings):
    settings.STORAGES = {
        **settings.STORAGES,
        "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    }
    send({"all.zip": zipped([("sora/task-1.mp4", video_bytes())])})
    for step in ("finish", "start"):
        for path in staged(url):
            path.unlink()
        answer = api.post(f"{url}/{step}").json()
    assert answer["outcome"]["added"] == 1


def test_the_page_takes_options_and_returns_to_unmatched_files(api, url, send, owner_client):
    send({"list.txt": b"fox", "fox by m.mp4": video_bytes(), "other.mp4": video_bytes()})
    api.post(f"{url}/finish")
    page = url.removeprefix("/api/v1") + "/"
    assert "Which model made these clips?" in owner_client.get(page).text
    owner_client.post(page, {"prompts": "list.txt", "pattern": "{prompt} by {model}"})
    assert "Match them now" in owner_client.post(f"{page}start", follow=True).text
    assert "Task of other.mp4" in owner_client.post(page, {"only": ""}, follow=True).text
    assert Clip.objects.get().task.brief.prompt == "fox"


def test_too_many_files_in_one_request_are_refused_as_json(api, project):
    url = f"/api/v1/projects/{project.pk}/imports/{project.clip_imports.create().pk}/files"
    reply = api.post(url, {"file": [io.BytesIO(b"clip") for _ in range(101)]}, format="multipart")
    assert (reply.status_code, "at most 100 files" in reply.json()["detail"]) == (400, True)
