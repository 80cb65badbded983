import io
import itertools

import numpy as np
import pytest
from PIL import Image, ImageOps

from catalog.briefs import save_task
from catalog.clips import add_clip, exclude_by_hand, open_model
from catalog.pictures import store_picture
from catalog.selection import excluded_ids, usable_clips
from catalog.video.reading import read_frames
from curation.similarity import SAME, likeness
from tests.support.catalog import encode


@pytest.fixture(scope="module")
def frames(public_data):
    """The first frame of each real clip."""
    paths = [*(public_data / "fetv" / "clips").glob("*/*"), *(public_data / "codecs").glob("uve_*")]
    return [next(read_frames(path)).to_image() for path in sorted(paths)]


def recompressed(picture, quality):
    picture.save(buffer := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(buffer)


CHANGES = {
    "recompressed": lambda picture: recompressed(picture, 30),
    "halved": lambda picture: picture.reduce(2),
    "stretched": lambda picture: picture.resize((1280, 720)),
    "cropped wide": lambda picture: ImageOps.fit(picture, (640, 360)),
    "cropped tall": lambda picture: recompressed(ImageOps.fit(picture, (360, 640)), 60),
    "cropped square": lambda picture: ImageOps.fit(picture, (256, 256)),
    "cropped all round": lambda p: p.crop((p.width * 0.06, p.height * 0.06, p.width * 0.94, p.height * 0.94)),
    "padded": lambda picture: ImageOps.pad(picture, (640, 360)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_real_frames_match_their_altered_copies(frames, change):
    assert len(frames) == 34
    assert min(likeness(frame, CHANGES[change](frame)) for frame in frames) >= SAME


def test_real_frames_match_neither_each_other_nor_blank_ones(frames):
    small = [frame.reduce(4) for frame in frames]
    assert max(likeness(*pair) for pair in itertools.combinations(small, 2)) < 0.7
    for frame, level in itertools.product(small, (0, 128, 255)):
        blank = Image.new("RGB", frame.size, (level,) * 3)
        assert max(likeness(frame, blank), likeness(blank, frame)) < SAME


def test_flat_frames_match_by_colour():
    grey, near, red = (Image.new("RGB", (64, 64), each) for each in ("#808080", "#828181", "#a08080"))
    assert likeness(grey, near) >= SAME > likeness(grey, red)


def scene(seed):
    blocks = np.random.default_rng(seed).integers(0, 255, (4, 6, 3), np.uint8)
    return np.asarray(Image.fromarray(blocks).resize((96, 64)))


def reference(seed):
    Image.fromarray(scene(seed)).save(buffer := io.BytesIO(), "PNG")
    return store_picture(buffer.getvalue())


def test_the_command_excludes_and_a_person_has_the_last_word(project, cli, tmp_path):
    def check():
        return [
            (e["task"], e["model"])
            for e in cli("curate", "check", "trial", "--format=json").json()["excluded"]
        ]

    tasks = [
        save_task(project, "key", type="kft", first_frame=reference(1), last_frame=reference(9)),
        save_task(project, "ends", type="flt", first_frame=reference(1), last_frame=reference(2)),
        save_task(project, "text", prompt="Anything"),
    ]
    clips = {}
    for model, seeds in {"true": (1, 5, 2), "drifts": (1, 5, 3), "deaf": (4, 5, 2)}.items():
        path = encode(tmp_path / f"{model}.mp4", [scene(seed) for seed in seeds])
        clips |= {(task.name, model): add_clip(task, open_model(project, model), path) for task in tasks}
    faulty = {("key", "deaf"), ("ends", "deaf"), ("ends", "drifts")}
    assert set(check()) == set(check()) == faulty
    assert {clip.id for clip in usable_clips(project)} == {
        c.pk for key, c in clips.items() if key not in faulty
    }
    assert "last frame" in clips["ends", "drifts"].exclusions.get().reason

    exclude_by_hand(clips["key", "deaf"], False, "", "expert-1")
    exclude_by_hand(by_hand := clips["key", "true"], True, "A watermark", "expert-1")
    save_task(project, "ends", last_frame=reference(3))
    assert set(check()) == {("ends", "deaf"), ("ends", "true"), ("key", "true")}
    assert (by_hand.pk in excluded_ids(project), by_hand.exclusions.count()) == (True, 1)
