import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from accounts.errors import UserError
from catalog.storage import local_path
from curation.candidates import decide, ready
from curation.funnel import other_failures
from curation.sources import add_source
from judging.ledger.runs import Terms
from tests.curation.helpers import answer, draw_source, overriding, run
from tests.support.lmm_servers import stand_in

# The second crosses from one call's frames into the next, and the last ends with the video.
EVENTS = [(10.4, 17.6), (139, 151), (191, 200)]


def source(project, path):
    return add_source(project, path, path.name, "https://example.org/press", "CC BY 4.0")


def block_at(frame):
    with Image.open(local_path(frame)) as picture:
        return np.flatnonzero(np.asarray(picture.convert("L"))[48] > 150)[0]


def test_known_events_are_found_once_each_with_their_boundaries(project, lmm, tmp_path):
    source(project, draw_source(tmp_path / "press.mp4", 200, EVENTS, returning=[(60, 70)]))
    assert run(project, "mine").state == "finished"
    kept = list(project.candidates.filter(standing="open").order_by("start"))
    assert len(kept) == len(EVENTS)
    for candidate, (start, end) in zip(kept, EVENTS, strict=True):
        spacing = (end - start + 9) / 15  # Of the 16 frames, at the most.
        assert start - spacing <= candidate.start <= start + 0.2
        assert end - 0.2 <= candidate.end <= end + spacing
    assert [block_at(each.first_frame) for each in kept] == [0, 120, 0]
    assert all(abs(block_at(e.last_frame) - block_at(e.first_frame)) == 120 for e in kept if e.type == "flt")
    assert all(bool(each.last_frame) == (each.type == "flt") for each in kept)
    assert {each.type for each in project.candidates.all()} == {"kft", "flt"}
    dropped = project.candidates.get(standing="dropped")
    assert (dropped.setback.step, 58 < dropped.start < 61) == ("variation", True)

    decide(project, ready(project), "accept", "expert-1")
    for task in project.tasks.all():
        assert (task.tags["source"], task.tags["licence"]) == ("https://example.org/press", "CC BY 4.0")
        assert task.brief.prompt in task.brief.rubric
    calls = len(lmm.calls)
    run(project, "mine")
    assert (len(lmm.calls), project.candidates.count()) == (calls, 4)


def test_a_segment_outside_the_frames_costs_only_its_stretch(project, lmm, tmp_path):
    source(project, draw_source(tmp_path / "press.mp4", 170, [(10, 16), (155, 161)], rate=1))
    lmm.decide = overriding("mine", "Frame 0, at 0.0 s", '{"segments": [{"first": 3, "last": 900}]}')
    run(project, "mine", type="kft")
    assert "frames that were shown" in other_failures(project).get().reason
    assert project.candidates.get().start > 150
    lmm.decide = answer
    run(project, "mine", Terms(retry_failed=True), type="kft")
    assert (project.candidates.count(), other_failures(project).count()) == (2, 0)


def test_a_source_must_be_a_video_with_a_licence(project, tmp_path):
    (text := tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(UserError, match=r"notes\.mp4: It is not a video"):
        source(project, text)
    with pytest.raises(UserError, match="licence"):
        add_source(project, draw_source(tmp_path / "a.mp4", 3, []), "a.mp4", "us", " ")
    assert not project.sources.exists()


def test_real_codecs_serve_as_sources(project, lmm, public_data):
    for path in sorted((public_data / "codecs").glob("reencoded_*")):
        source(project, path)
    lmm.decide = overriding("mine", "", '{"segments": []}')
    assert (run(project, "mine").answered, other_failures(project).count()) == (6, 0)


PEAK = """
import atexit, re, sys
from vidjury.cli import main
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
main()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak from /proc")
def test_memory_stays_flat_on_a_30_minute_source(site, tmp_path):
    """Decoded, the long source's sampled frames alone would take 415 MB, and all its frames 2.5 GB."""
    peaks = {}
    with stand_in(decide=answer, keep_calls=False) as lmm:
        site.run("judge", "add", "writer", "--model", "openai:gpt-4o", "--base-url", lmm.base_url())
        for minutes in (5, 30):
            events = [(start, start + 8) for start in range(20 + minutes, 60 * minutes, 150)]
            path = draw_source(tmp_path / f"{minutes}.mp4", 60 * minutes, events, rate=2, size=(640, 360))
            site.run("curate", "source", minutes, path, "--origin", "drawn", "--licence", "CC0")
            command = [sys.executable, "-c", PEAK, "curate", "mine", str(minutes), "--lmm", "writer", "--yes"]
            ran = subprocess.run(command, env=site.environment, capture_output=True, text=True, check=True)
            assert f"Candidates: {len(events)} open" in ran.stdout
            peaks[minutes] = int(ran.stdout.split()[-1]) / 1024
    assert peaks[30] - peaks[5] < 60
