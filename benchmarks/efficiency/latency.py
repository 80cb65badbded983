"""A vote and its next pair over HTTP, on 20 models × 250 tasks: protocol `efficient` beside `raven`.

python -m benchmarks.efficiency.latency
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from benchmarks.efficiency.common import row, table
from benchmarks.voting.loading import throughput
from benchmarks.voting.ours import Voter
from tests.support.site import Site

PROTOCOLS = ("raven", "efficient")
STORED, TIMED, CLIENTS, SECONDS = 5000, 1200, 16, 8


def seed() -> dict[str, list[str]]:
    """In a process of its own, in the site's data folder."""
    from vidjury.cli.project import start_in

    project = start_in("latency")
    from annotation.people import invite, link_of
    from tests.support.results import Scene

    scene, links = Scene(project, models=20, tasks=250, annotators=5), {}
    for protocol in PROTOCOLS:
        goal = {"precision": 1.0} if protocol == "efficient" else {}
        study = scene.study(protocol, limit=STORED // 5, protocol=protocol, **goal)
        links[protocol] = [link_of(invite(study, f"client-{number}")) for number in range(CLIENTS)]
    return links


def measure(site: Site) -> None:
    command = [sys.executable, "-m", __spec__.name, "seed"]
    links = json.loads(subprocess.check_output(command, env=site.environment | {"PYTHONPATH": os.curdir}))
    site.serve()

    def voters(protocol: str, count: int) -> list[Voter]:
        """Made just before use, since the server closes idle connections."""
        return [Voter(site.url + urlsplit(link).path, link) for link in links[protocol][:count]]

    alone = [voters(protocol, 1)[0] for protocol in PROTOCOLS]
    times = np.empty((TIMED, len(alone)))
    for vote, protocol in np.ndindex(times.shape):  # In turns, so that a busy moment slows both alike.
        start = time.perf_counter()
        alone[protocol].vote()
        times[vote, protocol] = 1000 * (time.perf_counter() - start)
    table(
        f"A vote and its next pair, after {STORED:,} votes",
        ["", *(f"`{p}`" for p in PROTOCOLS), "Target", ""],
    )
    usual, ours = np.median(times, axis=0)
    row("Median", f"{usual:.1f} ms", f"{ours:.1f} ms", "2× `raven`", "met" if ours <= 2 * usual else "missed")
    spread = {
        "Mean": times.mean(axis=0),
        "95th percentile": np.quantile(times, 0.95, axis=0),
        "Slowest": times.max(axis=0),
    }
    for name, values in spread.items():
        row(name, *(f"{value:.1f} ms" for value in values), "", "")
    rates = [throughput(voters(protocol, CLIENTS), SECONDS) for protocol in PROTOCOLS]
    row(
        f"Votes per second, {CLIENTS} clients",
        *(f"{r.per_second:.0f}, {r.errors} errors" for r in rates),
        "",
        "",
    )


if sys.argv[1:] == ["seed"]:
    print(json.dumps(seed()))
else:
    with tempfile.TemporaryDirectory() as home, Site(Path(home)) as site:
        measure(site)
