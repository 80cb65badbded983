import io
from base64 import b64decode

import av
import numpy as np
import pytest
from django.template.loader import render_to_string
from PIL import Image
from playwright.sync_api import expect

from catalog.clips import file_digest, prepare_video
from catalog.models import Brief
from catalog.storage import local_path
from tests.support.catalog import encode, fill_project, stored_video
from tests.support.room import brightness, wait_until_allowed

STILL = (
    "() => [...document.querySelectorAll('video')].every((v) => v.paused && !v.seeking && v.readyState > 1)"
)
SORT = "const [short, long] = [...document.querySelectorAll('video')].sort((a, b) => a.duration - b.duration)"
AS_PNG = """(video) => {
    const canvas = document.createElement("canvas");
    Object.assign(canvas, {width: video.videoWidth, height: video.videoHeight});
    canvas.getContext("2d").drawImage(video, 0, 0);
    return canvas.toDataURL().split(",")[1];
}"""
LEVELS = 12  # Between the grey of one frame and the next.


def counting_video(folder, rate, frames):
    pictures = [np.full((64, 96, 3), 20 + LEVELS * number, np.uint8) for number in range(frames)]
    return imported(encode(folder / f"{rate}.mp4", pictures, rate=rate, options={"crf": "5"}))


def imported(path):
    video = prepare_video(path, file_digest(path))
    video.save()
    return video


@pytest.fixture
def show(seat, visit, project):
    """Opens a room on these two videos."""

    def open_room(videos, brief=None, **options):
        filled = fill_project(project, 2, 1, type="flt" if brief else "t2v")
        Brief.objects.update(**brief or {})
        for clip, video in zip(filled.clips, videos, strict=True):
            clip.video = video
            clip.save()
        page = visit(seat(filled=filled), **options)
        wait_until_allowed(page)
        return page

    return open_room


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def frames_shown(page):
    page.wait_for_function(STILL)
    return tuple(round((level - 20) / LEVELS) for level in brightness(page))


def boxes(page, selector):
    return [part.bounding_box() for part in page.locator(selector).all()]


@pytest.mark.slow
def test_stepping_shows_every_frame_of_clips_of_unequal_rate_and_length(show, tmp_path):
    page = show([counting_video(tmp_path, 24, 12), counting_video(tmp_path, 10, 8)])
    press(page, "Space", "r")
    moments = sorted({5 * frame for frame in range(12)} | {12 * frame for frame in range(8)})  # In 1/120 s.
    expected = [(min(moment // 5, 11), moment // 12) for moment in moments]
    seen = [frames_shown(page)]
    for key in "." * (len(moments) - 1) + ",,":
        press(page, key)
        seen.append(frames_shown(page))
    assert [sorted(pair) for pair in seen] == [
        sorted(pair) for pair in [*expected, expected[-2], expected[-3]]
    ]
    expect(page.get_by_text("frame 12 of 12")).to_be_visible()
    expect(page.get_by_text("frame 6 of 8")).to_be_visible()


@pytest.mark.slow
def test_the_shorter_clip_waits_and_both_loop_together(show):
    page = show([stored_video(0.2, frames=4), stored_video(0.8, frames=16)])
    page.wait_for_function(f"() => {{ {SORT}; return short.ended && !long.paused && long.currentTime > 1 }}")
    page.wait_for_function(
        f"() => {{ {SORT}; return !short.paused && !long.paused && long.currentTime < 0.5 }}"
    )
    press(page, "l", "s")
    assert page.evaluate(f"() => {{ {SORT}; return long.playbackRate }}") == 0.5
    expect(page.get_by_label("Play", exact=True)).to_have_attribute("aria-pressed", "false")
    assert page.evaluate(f"() => {{ {SORT}; return short.ended && long.ended }}")


@pytest.mark.slow
def test_a_clip_that_falls_behind_is_brought_back_in_step(show):
    page = show([stored_video(0.2, frames=800), stored_video(0.8, frames=800)])
    page.evaluate("document.querySelectorAll('video')[1].currentTime += 2")
    page.wait_for_function(
        """() => { const [a, b] = document.querySelectorAll('video');
        return !a.paused && !b.paused && !b.seeking && Math.abs(a.currentTime - b.currentTime) < 0.02 }"""
    )


@pytest.mark.slow
def test_the_scrubber_and_the_filmstrip_move_both_clips(show, tmp_path):
    page = show([counting_video(tmp_path, 10, 10), counting_video(tmp_path, 5, 5)])
    page.get_by_label("Position").fill("0.85")
    assert sorted(frames_shown(page)) == [4, 8]
    press(page, "ArrowLeft")  # The focused scrubber takes the arrows.
    assert sorted(frames_shown(page)) == [3, 7]
    page.get_by_role("button", name="Filmstrip").click()
    page.get_by_label("Go to 0.25 seconds").click()
    assert sorted(frames_shown(page)) == [1, 2]
    page.wait_for_function(
        "() => [...document.querySelectorAll('canvas')].every((one) => one.height === 128)"
    )
    levels = page.get_by_label("Go to 0.65 seconds").evaluate(
        "(button) => [...button.children].map((one) => one.getContext('2d').getImageData(9, 9, 1, 1).data[1])"
    )
    assert sorted(round((level - 20) / LEVELS) for level in levels) == [3, 6]


@pytest.mark.slow
def test_zoom_is_linked_and_flip_and_wipe_share_one_place(show):
    page = show([stored_video(0.2), stored_video(0.8, size=(192, 128))])
    press(page, "+", "+", "Shift+ArrowLeft")
    zoomed = list(zip(boxes(page, ".picture"), boxes(page, "video"), strict=True))
    assert [video["width"] / picture["width"] for picture, video in zoomed] == pytest.approx([2, 2], abs=0.01)
    offsets = [(picture["x"] - video["x"]) / picture["width"] for picture, video in zoomed]
    assert offsets == pytest.approx([0.35, 0.35], abs=0.01)

    def screen_levels():
        picture = Image.open(io.BytesIO(page.screenshot(clip=boxes(page, ".picture")[0]))).convert("L")
        return [picture.getpixel((int(picture.width * x), picture.height * 3 // 4)) for x in (0.4, 0.6)]

    a, b = brightness(page)
    for keys, levels in (("0x", [a, a]), ("x", [b, b]), ("w", [a, b]), ("]]]", [a, a])):
        press(page, *keys)
        assert screen_levels() == pytest.approx(levels, abs=5)
    press(page, "f")
    page.wait_for_function("() => document.fullscreenElement")


@pytest.mark.slow
@pytest.mark.parametrize(
    "sizes", [[(160, 90), (320, 180)], [(90, 160), (90, 160)], [(160, 90), (90, 160)]], ids=str
)
def test_everything_fits_each_screen_with_clips_of_equal_area(show, sizes):
    brief = {"prompt": "A long prompt. " * 80, "rubric": "A rule.\n" * 30}
    page = show([stored_video(index, size=size) for index, size in enumerate(sizes)], brief)
    for width, height, least in ((1440, 900, 0.08), (820, 1180, 0.08), (390, 760, 0.05), (844, 390, 0.04)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        for box in boxes(page, "#brief, .picture, main button:visible"):
            assert 0 <= box["x"] <= width - box["width"]
            assert 0 <= box["y"] <= height - box["height"]
        left, right = (box["width"] * box["height"] / (width * height) for box in boxes(page, ".picture"))
        assert left == pytest.approx(right, rel=0.01)
        assert left > least
    page.get_by_role("button", name="Read all").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_count(2)


@pytest.mark.slow
def test_the_frame_that_is_named_is_the_frame_that_is_shown_on_real_clips(show, public_data):
    paths = public_data / "codecs/uve_mochi_00002.mp4", min(public_data.glob("fetv/clips/*/*.gif"))
    videos = {video.width: video for video in map(imported, paths)}
    page = show(videos.values())
    decoded = {}
    for width, video in videos.items():
        with av.open(str(local_path(video.playable))) as file:
            decoded[width] = np.array(
                [np.asarray(f.to_image().convert("L"), np.int16) for f in file.decode(video=0)]
            )
    for position, key in (("0", ","), ("0.11", "."), ("0.3", "."), ("1", ","), ("1", ".")):
        page.get_by_label("Position").fill(position)
        page.get_by_label({",": "Previous frame", ".": "Next frame"}[key]).click()
        page.wait_for_function(STILL)
        for figure in page.locator(".stage figure").all():
            picture = Image.open(io.BytesIO(b64decode(figure.locator("video").evaluate(AS_PNG)))).convert("L")
            frames = decoded[picture.width]
            nearest = np.abs(frames - np.asarray(picture)).mean(axis=(1, 2)).argmin()
            expect(figure).to_contain_text(f"frame {nearest + 1} of {len(frames)}")


@pytest.mark.slow
def test_pairs_on_a_researchers_page_load_in_view_and_take_their_own_keys(live, new_page):
    video = stored_video()
    sides = {"left_url": "/clip", "right_url": "/clip", "left_video": video, "right_video": video}
    html = render_to_string("room/pair_head.html") + render_to_string("room/pair.html", sides) * 4
    page = new_page(base_url=live)
    page.route("**/page", lambda route: route.fulfill(body=html, content_type="text/html; charset=utf-8"))
    page.route("**/clip", lambda route: route.fulfill(path=local_path(video.playable)))
    page.goto("/page")
    pairs = page.locator(".pair")
    expect(pairs.nth(1).locator("video")).to_have_count(2)
    pairs.nth(1).press("Space")
    expect(pairs.nth(1)).to_contain_text("of 12")
    expect(pairs.first.get_by_label("Play", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(pairs.last.locator("video")).to_have_count(0)
    pairs.last.scroll_into_view_if_needed()
    expect(pairs.last.locator("video")).to_have_count(2)
    expect(pairs.first.locator("video")).to_have_count(0)
