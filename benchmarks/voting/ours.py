"""VidJury with its default settings, set up through its commands and spoken to as the room's script does."""

import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page

from benchmarks.voting.connection import Connection
from tests.support.site import Site

STUDY = "study"


class Voter:
    """One request gives the next pair, the progress and the pair that follows each possible answer."""

    def __init__(self, link: str, seed: str) -> None:
        address = urlsplit(link)
        self.connection, self.path = Connection(address.port or 80), f"{address.path}steps"
        self.random = random.Random(seed)
        self.pair = self.connection.json(self.path)["pair"]

    def vote(self) -> None:
        choice = self.random.choice(["left", "left", "right", "right", "tie"])
        vote = {
            "assignment": self.pair["assignment"],
            "choice": choice,
            "seconds": 6,
            "played": 6,
            "watched": 1,
        }
        self.pair = self.connection.json(self.path, vote)["pair"]


@dataclass(frozen=True)
class VidJury:
    site: Site
    links: dict[str, str]
    play_button = None

    def voter(self, name: str) -> Voter:
        return Voter(self.links[name], name)

    def address(self, page: Page, name: str) -> str:
        return self.links[name]

    def begin(self, page: Page) -> None:
        page.get_by_role("button", name="Start").click()

    def choose(self, page: Page, turn: int) -> str:
        return ("ArrowLeft", "ArrowRight", "ArrowDown")[turn % 3]

    def stored_votes(self) -> int:
        with closing(sqlite3.connect(self.site.home / "vidjury.sqlite3")) as database:
            return database.execute("SELECT count(*) FROM annotation_vote").fetchone()[0]


def set_up(site: Site, clips: Path, names: list[str], *, voted: int = 0, stored: int = 0) -> VidJury:
    """A study of these clips. Each annotator has `voted` already, and the study holds `stored` votes."""
    project = f"{clips.name}-{stored}"
    site.run("import", "clips", project, clips, "--prompts", clips / "prompts.csv")
    site.run("study", "create", project, STUDY, "--protocol", "raven", "--min-watch", 0)
    order = json.dumps({"project": project, "study": STUDY, "names": names, "voted": voted, "stored": stored})
    links = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.voting.seeding", order], env=site.environment
    )
    return VidJury(site, {name: site.url + urlsplit(link).path for name, link in json.loads(links).items()})
