import json
import os
import re
import socket
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from accounts.errors import UserError
from catalog.clips import file_digest, prepare_video
from catalog.limits import MAX_CLIP_BYTES
from tests.support.catalog import draw_video, picture_bytes
from tests.support.videos import write_animation, write_video


def refusal(path):
    with pytest.raises(UserError) as refused:
        prepare_video(path, file_digest(path))
    return str(refused.value)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.gif", None)]
)
def test_a_download_that_was_cut_short(tmp_path, name, options):
    path, noise = tmp_path / name, np.random.default_rng(0).integers(0, 255, (30, 64, 96, 3), np.uint8)
    if options is None:
        write_animation(path, format="GIF")
    else:
        write_video(path, pictures=list(noise), times=np.arange(30) / 10, muxer=options)
    os.truncate(path, path.stat().st_size * 6 // 10)
    assert "cut short" in refusal(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<html>", "not a video"), (picture_bytes(), "still picture")],
    ids=len,
)
def test_what_is_not_a_video(tmp_path, content, cause):
    (tmp_path / "a.mp4").write_bytes(content)
    assert cause in refusal(tmp_path / "a.mp4")


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile real.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{file}\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nhttp://127.0.0.1:{port}/a.ts\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["a.mp4", "a.m3u8"])
def test_a_playlist_opens_no_other_file_and_no_address(tmp_path, monkeypatch, script, name):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        real = draw_video(tmp_path / "real.mp4")
        (tmp_path / name).write_text(script.format(file=real, port=listener.getsockname()[1]))
        assert "not a video" in refusal(tmp_path / name)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


CAPPED = """
import resource, sys
from vidjury.cli import main
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
main()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory cap")
def test_each_limit_is_refused_by_name_under_a_memory_cap(tmp_path, site):
    clips = draw_video(tmp_path / "clips/sora/task-fine.mp4").parent
    with (clips / "task-bytes.mp4").open("wb") as sparse:
        sparse.truncate(MAX_CLIP_BYTES + 1)
    write_video(clips / "task-long.mp4", times=[0, 400, 800], options={"bf": "0"})
    write_video(clips / "task-slow.webm", codec="libvpx-vp9", times=[0, 400, 800])
    black = np.zeros((4400, 4400, 3), np.uint8)
    write_video(clips / "task-large.mp4", pictures=[black] * 2, options={"preset": "ultrafast"})
    write_animation(gif := clips / "task-huge.gif", format="GIF")
    gif.write_bytes(b"GIF89a" + struct.pack("<HH", 60_000, 60_000) + gif.read_bytes()[10:])
    (clips / "task-raw.y4m").write_text("YUV4MPEG2 W15000 H15000 F25:1 C444\nFRAME\n")
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sora/task-1.mp4", bytes(80 * 2**20))

    def run(source):
        command = [sys.executable, "-c", CAPPED, "import", "clips", "p", source, "--format", "json"]
        threads = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return subprocess.run(command, env=site.environment | threads, capture_output=True, text=True)

    report = json.loads(run(clips.parent).stdout)
    reasons = {problem["file"][10:].partition(".")[0]: problem["reason"] for problem in report["unreadable"]}
    units = {
        "bytes": "GB",
        "long": "seconds",
        "slow": "seconds",
        "large": "pixels",
        "huge": "pixels",
        "raw": "pixels",
    }
    assert report["added"] == 1
    for name, unit in units.items():
        assert re.search(f"limit of .* {unit}", reasons[name]), reasons
    assert "100 times the size of the zip" in run(tmp_path / "bomb.zip").stderr
