"""Results pages and the whole report, at the size of the RAVEN-Eval paper. The data is simulated."""

import argparse
import http.client
import itertools
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.site import Site, answers, wait_until

UNCHANGED, AFTER_A_VOTE, WHOLE_REPORT, STALL = 0.2, 1.0, 30.0, 0.5
ABOUT = 1.25  # The target after a vote is "about" a second.


def fill(name, models, tasks, judges):
    """People vote on a fifth of the tasks under protocol raven, and every judge sees every pair."""
    import polars as pl

    from accounts.projects import open_project
    from reports.references import store_reference
    from tests.support.results import Scene

    scene = Scene(open_project(name), models, tasks, annotators=5, judges=judges)
    study = scene.study(tasks=scene.tasks[::5], gold_every=0)
    for index in range(judges):
        scene.judge(index, f"{name}-{index + 1:02}")
    ranking = {"model": [model.name for model in scene.models], "rank": -scene.world.levels, "score": None}
    store_reference(scene.project, "outside", pl.DataFrame(ranking).with_columns(pl.col("rank").rank()))
    return scene.project, study


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Visitor:
    def __init__(self, site, headers):
        self.port, self.headers = site.port, {"Content-Type": "application/json", **headers}

    def ask(self, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), self.headers)
        content = (response := connection.getresponse()).read()
        connection.close()
        assert response.status < 300, (path, content)
        return content


class Voter(Visitor):
    """Votes through the API, as one new annotator after another."""

    def __init__(self, site, keys):
        super().__init__(site, {})
        self.keys, self.turn = keys, {"done": True}

    def vote(self):
        if self.turn.get("done"):
            self.headers["Authorization"] = f"Bearer {next(self.keys)}"
            self.turn = json.loads(self.ask("/api/v1/next"))
        vote = {"assignment": self.turn["assignment"], "choice": "left"}
        self.turn = json.loads(self.ask("/api/v1/votes", vote))

    def vote_while(self, going):
        seconds = []
        while going(len(seconds)):
            seconds.append(timed(self.vote))
            time.sleep(0.03)
        return seconds


def queries(client, project, study):
    """Of the judge leaderboard, which reads the most: with nothing changed, and after a vote."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from annotation.people import invite
    from annotation.simulation import simulate_votes

    def count():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(f"/projects/{project.pk}/results/judges/").status_code == 200
        return len(captured)

    count()
    unchanged = count()
    simulate_votes(invite(study, "expert-counted"), lambda *pair: "left", 1)
    return unchanged, count()


def row(*cells, met=None):
    print("|", " | ".join([*map(str, cells), {None: "", True: "met", False: "missed"}[met]]), "|", flush=True)


def time_pages(reader, voter, project, size):
    from reports.items import ITEMS

    pages = {item.title: f"{item.name}/" for item in ITEMS.values() if item.section not in ("", "Aspects")}
    judges = "&".join(f"judge=paper-{number + 1:02}" for number in range(size.judges))
    pages["Leaderboard of all judges"] = f"leaderboard/?{judges}"
    print(
        f"| Page | First visit, s | Unchanged, s (target {UNCHANGED}) | "
        f"After a vote, s (about {AFTER_A_VOTE:g}) | |"
    )
    print("| --- | --- | --- | --- | --- |")
    for title, page in pages.items():

        def visit(path=f"/projects/{project.pk}/results/{page}"):
            assert b'class="result"' in reader.ask(path), path

        first, unchanged = timed(visit), statistics.median(timed(visit) for _ in range(3))
        voter.vote()
        after = timed(visit)
        met = unchanged < UNCHANGED and after < ABOUT * AFTER_A_VOTE
        row(title, f"{first:.2f}", f"{unchanged:.3f}", f"{after:.2f}", met=met)


def time_report(site, api, voter, project):
    address = f"/api/v1/projects/{project.pk}/reports"

    def state():
        return json.loads(api.ask(address))["results"][0]["state"]

    seconds = timed(lambda: site.run("report", "paper", "--out", site.home / "report"))
    row("`vidjury report`", f"{seconds:.1f} s", f"under {WHOLE_REPORT:g} s", met=seconds < WHOLE_REPORT)
    quiet, start = voter.vote_while(lambda votes: votes < 50), time.perf_counter()
    api.ask(address, {"options": {}})
    busy = voter.vote_while(lambda votes: votes % 10 or state() in ("waiting", "running"))
    seconds = time.perf_counter() - start
    assert state() == "done"
    row(
        "The report as a ZIP, from the server",
        f"{seconds:.1f} s",
        f"under {WHOLE_REPORT:g} s",
        met=seconds < WHOLE_REPORT,
    )
    for label, votes, met in [("before", quiet, None), ("meanwhile", busy, max(busy) < STALL)]:
        measured = (
            f"{1000 * statistics.median(votes):.0f} ms, slowest {1000 * max(votes):.0f} ms of {len(votes)}"
        )
        row(
            f"Median vote, {label}",
            measured,
            "" if met is None else f"none over {1000 * STALL:g} ms",
            met=met,
        )


def main(site, size):
    from vidjury.startup import start

    start()
    from django.test import Client

    from accounts.models import User
    from accounts.tokens import create_token
    from annotation.keys import key_of
    from annotation.people import invite

    small, (project, study) = fill("small", 4, 10, 2), fill("paper", size.models, size.tasks, size.judges)
    owner, client = User.objects.create_superuser("owner"), Client(headers={"Host": "localhost"})
    client.force_login(owner)
    print(
        f"{size.tasks} tasks, {size.models} models, {size.judges} judges in both "
        f"orders, {study.assignments.count():,} human votes.\n"
    )
    counts = queries(client, *small), queries(client, project, study)
    site.start("serve", "--port", site.port)
    wait_until(lambda: answers(f"{site.url}/healthz"))
    voter = Voter(site, (key_of(invite(study, f"newcomer-{n}")) for n in itertools.count()))
    time_pages(
        Visitor(site, {"Cookie": f"vidjury_session={client.cookies['vidjury_session'].value}"}),
        voter,
        project,
        size,
    )
    print("\n| Measure | Result | Target | |\n| --- | --- | --- | --- |")
    for label, few, many in zip(("unchanged", "after a vote"), *counts, strict=True):
        # Votes are read 20,000 at a time, so that a long read does not hold up voting.
        allowed = few + (label != "unchanged") * (study.assignments.count() // 20_000)
        row(
            f"Queries, {label}",
            many,
            f"{allowed}, from {few} with 10 tasks, 4 models and 2 judges",
            met=many <= allowed,
        )
    time_report(
        site,
        Visitor(site, {"Authorization": f"Bearer {create_token(owner, 'benchmark')[1]}"}),
        voter,
        project,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"tasks": 250, "models": 20, "judges": 13}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    with tempfile.TemporaryDirectory() as home, Site(Path(home)) as running:
        os.environ.pop("VIDJURY_DATABASE_URL", None)
        os.environ["VIDJURY_HOME"] = home
        main(running, parser.parse_args())
