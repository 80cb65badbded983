import io
import zipfile

import pytest
from playwright.sync_api import expect

from catalog.models import Clip
from tests.support.catalog import draw_video, video_bytes

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


def test_a_folder_is_questioned_fixed_imported_and_played(owner_page, project, tmp_path):
    page = owner_page
    for name, quality in {"a/0001": 0.2, "a/0002": 0.4, "b/0001": 0.6, "a/retry": 0.8}.items():
        draw_video(tmp_path / f"run/{name}.mp4", quality)
    (tmp_path / "run/b/0002.mp4").write_text("not a video")
    (tmp_path / "run/prompts.txt").write_text("A <b>fox</b>\nA lake\nA city\n")
    page.goto(f"/projects/{project.pk}/clips/")
    page.get_by_role("link", name="Import clips").click()
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "run")
    page.get_by_role("button", name="It shows 'A <b>fox</b>'").click()
    page.get_by_label("Task of run/a/retry.mp4").fill("A city")
    page.get_by_role("button", name="Match these").click()
    page.get_by_role("button", name="Import 5 clips").click()
    expect(page.locator(".notice.error")).to_contain_text("run/b/0002.mp4")
    page.get_by_role("link", name="See the clips").click()
    expect(page.locator(".thumb.gap")).to_have_count(2)
    page.get_by_alt_text("a on A city").hover()
    page.wait_for_function("() => document.querySelector('.thumb video')?.currentTime > 0")


def test_a_dropped_zip_goes_up_in_pieces_through_a_lost_connection(owner_page, project, tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("notes.bin", bytes(17 * 2**20))
        archive.writestr("sora/task-1.mp4", video_bytes())
    (tmp_path / "all.zip").write_bytes(packed.getvalue())
    page, sent = owner_page, []
    page.goto(f"/projects/{project.pk}/imports/")
    page.route("**/pieces", lambda route: route.abort(), times=1)
    page.on("request", lambda request: request.url.endswith("/pieces") and sent.append(request))
    drag = {
        "x": 600,
        "y": 300,
        "data": {"items": [], "files": [str(tmp_path / "all.zip")], "dragOperationsMask": 1},
    }
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, **drag})
    page.get_by_role("button", name="Import 1 clip").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()
    assert len(sent) == 4  # The lost one, two pieces, and the word that all is sent.
    assert Clip.objects.get().source == "sora/task-1.mp4"
