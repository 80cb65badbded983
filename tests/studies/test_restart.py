"""Fifty people vote, every request twice, while the server is killed and started again."""

import csv
import http.client
import io
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.site import wait_until

PEOPLE, PAIRS, KILLS = 50, 20, 3
SET_UP = f"""
import json, sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from vidjury.cli.project import start_in
project = start_in("trial")
from annotation import keys, people, studies
from tests.support.catalog import fill_project
fill_project(project, 5, 2)
study = studies.create_study(project, "main", min_watch=0)
print(json.dumps([keys.key_of(people.invite(study, f"expert-{{n}}")) for n in range({PEOPLE})]))
"""


@pytest.mark.slow
def test_every_acknowledged_vote_is_there_exactly_once(site):
    vidjury, site.command = site.command, [sys.executable, "-c"]
    keys, site.command = json.loads(site.run(SET_UP).stdout), vidjury
    acknowledged, interrupted, deadline = [], [], time.monotonic() + 600

    def call(key, path, body=None):
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        while time.monotonic() < deadline:
            connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=120)
            try:
                connection.request(
                    "POST" if body else "GET", f"/api/v1/{path}", body and json.dumps(body), headers
                )
                response = connection.getresponse()
                answer = response.read()
            except (OSError, http.client.HTTPException):
                interrupted.append(key)
                time.sleep(0.2)
                continue
            finally:
                connection.close()
            assert response.status == 200, answer
            return json.loads(answer)
        raise TimeoutError

    def annotate(number):
        key, count = keys[number], 0
        shown = call(key, "next")
        while "assignment" in shown:
            count += 1
            choice, note = ("left", "right", "tie")[(number + count) % 3], f"vote {count}"
            vote = {"assignment": shown["assignment"], "choice": choice, "note": note}
            duplicate = duplicates.submit(call, key, "votes", vote)
            shown = call(key, "votes", vote)
            acknowledged.append((f"expert-{number}", note, choice))
            assert duplicate.result().get("assignment") == shown.get("assignment")

    server = site.serve()
    with ThreadPoolExecutor(PEOPLE) as duplicates, ThreadPoolExecutor(PEOPLE) as people:
        working = [people.submit(annotate, number) for number in range(PEOPLE)]
        for kill in range(1, KILLS + 1):
            due = kill * PEOPLE * PAIRS // (KILLS + 2)
            wait_until(lambda due=due: len(acknowledged) >= due or all(work.done() for work in working))
            server.kill()
            server.wait()
            server = site.serve()
        for work in working:
            work.result()

    rows = list(
        csv.DictReader(io.StringIO(site.run("export", "votes", "trial", "--study", "main", "--all").stdout))
    )
    assert interrupted
    assert sorted((row["annotator"], row["note"], row["choice"]) for row in rows) == sorted(acknowledged)
    pairs = {(row["annotator"], row["task"], frozenset([row["model_a"], row["model_b"]])) for row in rows}
    assert len(pairs) == len(rows) == PEOPLE * PAIRS
