"""What an annotator's browser experiences."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.voting.ours import VidJury
from benchmarks.voting.potato import Potato
from tests.support.browser import WINDOW

VOTES = 10
WATCH_MS = 1200
LONG_WATCH_MS = 6000  # Past the end of the clips, and so through a loop.


@dataclass(frozen=True)
class Experience:
    key_to_play_ms: float
    page_kb: float
    worst_drift_ms: float


def browse(browser: Browser, tool: VidJury | Potato) -> Experience:
    with browser.new_context(viewport=WINDOW) as context:
        page = context.new_page()
        page.add_init_script(
            f"({Path(__file__).with_name('probe.js').read_text()})({json.dumps(tool.play_button)})"
        )
        finished = []
        page.on("requestfinished", lambda request: finished.append(request))
        page.goto(tool.address(page, "in-browser"))
        tool.begin(page)
        page.wait_for_function("() => gaps.length")
        page.wait_for_timeout(LONG_WATCH_MS)
        weight = sum(
            request.sizes()["responseBodySize"]
            for request in finished
            if not request.response().headers.get("content-type", "").startswith("video/")
        )
        waits, gaps = [], []
        for turn in range(VOTES):
            key = tool.choose(page, turn)
            page.wait_for_timeout(WATCH_MS)
            gaps += page.evaluate("gaps.splice(0)")
            page.keyboard.press(key)
            waits.append(float(page.wait_for_function("() => sessionStorage.took").json_value()))
        return Experience(median(waits), weight / 1000, max(gaps))
