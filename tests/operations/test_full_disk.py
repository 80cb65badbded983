import os
import subprocess
from contextlib import suppress

import pytest

from tests.operations.steps import Annotator, exported, open_study
from tests.support.catalog import draw_video
from tests.support.site import Site

pytestmark = pytest.mark.slow


@pytest.fixture
def small_disk(tmp_path):
    if os.geteuid():
        pytest.skip("mounting a small disk needs root")
    (disk := tmp_path / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk], check=True)
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_and_loses_nothing_acknowledged(small_disk, clips_folder, tmp_path):
    with Site(small_disk / "home") as site:
        token = open_study(site, clips_folder)["token"]
        site.serve()
        annotator = site.enter_context(Annotator(site, token))
        acknowledged = annotator.vote(3)
        with suppress(OSError):
            (small_disk / "filler").write_bytes(bytes(20 * 2**20))

        while (reply := annotator.post("/api/v1/votes", json=(ballot := annotator.ballot()))).is_success:
            acknowledged += 1
        assert reply.status_code == 507
        assert "disk is full" in reply.json()["detail"]
        draw_video(tmp_path / "more" / "model-9" / "task-0.mp4", 0.1)
        for command in (("import", "clips", "lab", tmp_path / "more"), ("backup", small_disk / "lab.zip")):
            assert "disk is full" in site.run(*command, check=False).stderr

        (small_disk / "filler").unlink()
        assert len(exported(site).splitlines()) == 1 + acknowledged
        annotator.post("/api/v1/votes", json=ballot).raise_for_status()
        assert acknowledged + 1 + annotator.vote() == 18
        assert not (small_disk / "lab.zip").exists()
