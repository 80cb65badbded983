import base64
import io

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from catalog.briefs import save_task
from catalog.clips import add_clip, open_model
from catalog.frames import frame_numbers, judge_frames
from catalog.storage import local_path
from catalog.video.reading import read_frames
from tests.support.videos import ODD_FILES, assert_shows, write_video


@pytest.fixture
def add(project):
    return lambda path: add_clip(save_task(project, path.name), open_model(project, "m"), path)


@pytest.mark.parametrize("name", ODD_FILES)
def test_frame_n_is_the_same_picture_in_the_copy_and_for_judges(name, add, tmp_path):
    made = ODD_FILES[name](tmp_path / name)
    video = add(tmp_path / name).video
    assert (video.width, video.height) == made.size
    assert video.frame_times == pytest.approx(made.times, abs=0.002)
    assert video.conversion.startswith("remuxed") == made.plays_as_it_is
    assert local_path(video.original).read_bytes() == (tmp_path / name).read_bytes()
    with av.open(local_path(video.playable)) as copy:
        (stream,) = copy.streams
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        assert [frame.time for frame in copy.decode()] == pytest.approx(video.frame_times, abs=1e-5)
    for number, frame in enumerate(judge_frames(video, len(made.times))):
        assert_shows(frame.jpeg, number)


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_copy_has_no_sound_and_nothing_that_tells_its_maker(codec, add, tmp_path):
    source = tmp_path / "a.mp4"
    write_video(source, codec=codec, sound=True, title="made by secret-model")
    assert all(word in source.read_bytes() for word in (b"secret-model", b"Lavf", b"soun", b"options:"))
    copy = local_path(add(source).video.playable).read_bytes()
    assert not [word for word in (b"secret", b"Lav", b"soun", b"x264", b"x265", b"options:") if word in copy]
    assert copy.index(b"moov") < copy.index(b"mdat")


def test_remuxing_changes_no_pixel(add, tmp_path):
    write_video(source := tmp_path / "a.mp4")
    for before, after in zip(
        read_frames(source), read_frames(local_path(add(source).video.playable)), strict=True
    ):
        assert np.array_equal(before.to_ndarray(), after.to_ndarray())


def test_hdr_is_brought_into_the_range_of_other_clips(add, tmp_path):
    grey = np.full((64, 96, 3), 50, np.uint8)  # 2 cd/m² in PQ, which is close to black.
    grey[32:] = 192  # 1,000 cd/m², which must be bright and yet not clipped.
    options = {"color_trc": "smpte2084", "color_primaries": "bt2020"}
    write_video(source := tmp_path / "a.mp4", pictures=[grey] * 3, pix_fmt="yuv420p10le", options=options)
    video = add(source).video
    frame = next(read_frames(local_path(video.playable)))
    assert "HDR" in video.conversion
    assert (frame.color_trc, frame.color_primaries) == (1, 1)
    dark, bright = frame.to_ndarray(format="rgb24")[[8, 56], 48, 1]
    assert dark < 42
    assert 200 < bright < 250


def test_frames_are_decoded_once_for_each_setting(add, tmp_path, monkeypatch):
    write_video(tmp_path / "a.mp4")
    video = add(tmp_path / "a.mp4").video
    native, small = judge_frames(video, 3), judge_frames(video, 3, 48)
    assert Image.open(io.BytesIO(small[0].jpeg)).size == (48, 32)
    monkeypatch.delattr("catalog.frames.read_frames")
    assert (judge_frames(video, 3, 4000), judge_frames(video, 3, 48)) == (native, small)


@given(st.lists(st.floats(0.001, 2), min_size=1, max_size=60), st.integers(2, 32))
def test_sampled_frames_run_from_first_to_last_without_repeats(gaps, count):
    times = [0, *np.cumsum(gaps)]
    numbers = frame_numbers(times, count)
    assert numbers == sorted(set(numbers))
    assert (numbers[0], numbers[-1], len(numbers)) == (0, len(gaps), min(count, len(times)))


SEEK = """async ([url, times]) => {
  const video = Object.assign(document.createElement("video"), { muted: true, src: url });
  document.body.append(video);
  const shown = () => new Promise((resolve, reject) => {
    video.requestVideoFrameCallback((_, frame) => resolve(frame.mediaTime));
    video.onerror = () => reject(video.error.message);
  });
  await shown();
  const pictures = [];
  for (const time of times) {
    const next = Promise.all([shown(), new Promise((resolve) => (video.onseeked = resolve))]);
    video.currentTime = time + 0.002;
    const [mediaTime] = await next;
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    canvas.getContext("2d").drawImage(video, 0, 0);
    pictures.push([mediaTime, canvas.toDataURL().split(",")[1]]);
  }
  video.remove();
  return pictures;
}"""


def seen_in_chromium(page, clip, numbers):
    times = [clip.video.frame_times[number] for number in numbers]
    seen = page.evaluate(SEEK, [f"/projects/{clip.task.project_id}/clips/{clip.pk}/video", times])
    assert [time for time, _ in seen] == pytest.approx(times, abs=0.001), clip.source
    return [base64.b64decode(picture) for _, picture in seen]


@pytest.mark.slow
def test_chromium_shows_frame_n_of_every_odd_file(owner_page, add, tmp_path):
    owner_page.goto("/")
    for name, make in ODD_FILES.items():
        make(tmp_path / name)
        numbers = [5, 1, 3, 0]
        for number, picture in zip(
            numbers, seen_in_chromium(owner_page, add(tmp_path / name), numbers), strict=True
        ):
            assert_shows(picture, number, name)


@pytest.mark.slow
def test_chromium_and_judges_see_the_same_picture_of_every_public_clip(owner_page, add, public_data):
    owner_page.goto("/")
    for path in [*public_data.glob("codecs/*"), *public_data.glob("fetv/clips/*/*")]:
        clip = add(path)
        (picture,) = seen_in_chromium(owner_page, clip, [len(clip.video.frame_times) - 1])
        *_, original = read_frames(path)
        browser = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), float)
        judge = np.asarray(Image.open(io.BytesIO(judge_frames(clip.video, 2)[-1].jpeg)), float)
        for other in (judge, original.to_ndarray(format="rgb24")):
            assert np.abs(browser - other).mean() < 8, path
            assert np.abs((browser - other).mean(axis=(0, 1))).max() < 2.5, path
