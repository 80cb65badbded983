import sys
from pathlib import Path

import pytest

from tests.support.site import Site, answers, wait_until

MANAGE = Path(__file__).parents[2] / "manage.py"
FROM_THE_FUTURE = """
from vidjury.startup import start; start()
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
MigrationRecorder(connection).record_applied("catalog", "9999_later")
"""


@pytest.fixture
def python(site):
    with Site(site.home, [sys.executable], **site.environment) as python:
        yield python


def serve_asgi(python):
    return python.start("-m", "uvicorn", "vidjury.asgi:application", "--port", python.port)


def test_every_way_in_refuses_a_database_of_a_newer_version(python, capfd):
    python.run("-c", FROM_THE_FUTURE)
    for command in (("-m", "vidjury", "judge", "list"), (MANAGE, "migrate")):
        ran = python.run(*command, check=False)
        assert (ran.returncode, "written by a newer VidJury" in ran.stderr) == (1, True)
    server = serve_asgi(python)
    wait_until(lambda: server.poll() is not None or answers(f"{python.url}/healthz"))
    assert server.poll()
    said = capfd.readouterr().err
    assert ("written by a newer VidJury" in said, "Traceback" in said) == (True, False)


def test_both_open_a_database_of_this_version(python):
    python.run(MANAGE, "migrate")
    server = serve_asgi(python)
    wait_until(lambda: server.poll() is not None or answers(f"{python.url}/healthz"))
    assert server.poll() is None
