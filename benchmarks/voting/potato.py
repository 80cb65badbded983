"""Potato in its `rollout_evaluation` mode, with only the preference question, on loopback."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Page

from benchmarks.voting.connection import Connection
from benchmarks.voting.footage import RATE, prompt
from ranking.round_robin import round_robin
from tests.support.site import answers, free_port, wait_until

SCHEME = {
    "annotation_type": "rollout_evaluation",
    "name": "pair",
    "description": "Which clip is better?",
    "streams": [{"field": "a"}, {"field": "b"}],
    "fps": RATE,
    "layers": ["preference"],
    "require_clean": False,
}


class Voter:
    """Sends what its page does: save, move on, load the next page (but no scripts), ask for its clips."""

    def __init__(self, port: int, name: str, loads_page: bool) -> None:
        self.loads_page = loads_page
        self.connection = Connection(port)
        form = urlencode({"email": name, "pass": "benchmark-only"})
        self.connection.send("/register", form, "application/x-www-form-urlencoded")
        self.connection.send("/annotate")
        self.connection.headers["X-Potato-Navigation"] = "1"
        self.item = self.current()

    def current(self) -> str:
        return self.connection.json("/api/rollout/set?schema=pair")["set_id"]

    def vote(self) -> None:
        answer = json.dumps({"violations": [], "clean": [], "preference": {"winner": "a"}})
        voted = self.item
        saved = self.connection.json(
            "/updateinstance", {"instance_id": voted, "annotations": {"pair:::_data": answer}}
        )
        self.connection.send("/annotate", json.dumps({"action": "next_instance", "instance_id": voted}))
        if self.loads_page:
            self.connection.send("/annotate")
        self.item = self.current()
        if saved["status"] != "success" or self.item == voted:
            raise OSError(f"Potato did not move on from {voted}: {saved}")


@dataclass(frozen=True)
class Potato:
    port: int
    folder: Path
    # It does not play by itself, so the probe presses Play the moment that both videos exist.
    play_button = ".rollout-play"

    def voter(self, name: str, loads_page: bool = True) -> Voter:
        return Voter(self.port, name, loads_page)

    def address(self, page: Page, name: str) -> str:
        site = f"http://127.0.0.1:{self.port}"
        page.request.post(f"{site}/register", form={"email": name, "pass": "benchmark-only"})
        return f"{site}/annotate"

    def begin(self, page: Page) -> None:
        page.locator(".rollout-winner input").first.wait_for(state="attached")

    def choose(self, page: Page, turn: int) -> str:
        """Ticks the winner, which is not timed, and gives the key that submits it."""
        page.locator(".rollout-winner-option").nth(turn % 3).click()
        return "ArrowRight"

    def stored_votes(self) -> int:
        states = (json.loads(path.read_text()) for path in self.folder.glob("output/*/user_state.json"))
        return sum(len(state["instance_id_to_label_to_value"]) for state in states)


@contextmanager
def serve_potato(command: Path, clips: Path, models: int, tasks: int) -> Iterator[Potato]:
    """Potato builds no pairs, so it is given the cold start's: 40 for each task."""
    folder, port = clips.parent, free_port()
    items = [
        {"id": f"{task}-{a}-{b}", "prompt": prompt(task)}
        | {"a": f"model-{a}/task-{task}.mp4", "b": f"model-{b}/task-{task}.mp4"}
        for task in range(tasks)
        for a, b in round_robin(models, 4)
    ]
    (folder / "pairs.json").write_text(json.dumps(items))
    config = {
        "annotation_task_name": "Pairs",
        "task_dir": ".",
        "output_annotation_dir": "output",
        "media_directory": clips.name,
        "data_files": ["pairs.json"],
        "item_properties": {"id_key": "id", "text_key": "prompt"},
        "user_config": {"allow_all_users": True},
        "annotation_schemes": [SCHEME],
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    arguments = [command, "start", "config.yaml", "--host", "127.0.0.1", "--port", str(port)]
    with (
        (folder / "potato.out").open("w") as log,
        subprocess.Popen(arguments, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or answers(f"http://127.0.0.1:{port}/"))
            if process.poll() is not None:
                raise OSError((folder / "potato.out").read_text())
            yield Potato(port, folder)
        finally:
            process.kill()
