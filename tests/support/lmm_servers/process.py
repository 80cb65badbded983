"""The stand-in in a process of its own, so that a benchmark does not count its CPU time."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2

from tests.support.lmm_servers.service import StandIn


class RemoteStandIn:
    base_url = StandIn.base_url
    endpoint = StandIn.endpoint

    def __init__(self, url):
        self.url = url

    @property
    def counts(self):
        return httpx2.get(f"{self.url}/counts", trust_env=False).json()


@contextmanager
def stand_in_process(**settings):
    """`settings` are fields of `StandIn` that JSON can hold."""
    command = [sys.executable, "-m", "tests.support.lmm_servers", json.dumps(settings)]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield RemoteStandIn(process.stdout.readline().strip())
        finally:
            process.terminate()
