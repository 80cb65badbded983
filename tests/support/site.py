"""The product as a user has it: real processes that share a data folder."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def answers(url):
    try:
        with urllib.request.urlopen(url, timeout=30):
            return True
    except OSError:
        return False


@contextmanager
def scratch_database(server_url):
    """The URL of a new database on a PostgreSQL server."""
    import psycopg

    name = f"vidjury_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Site(ExitStack):
    def __init__(self, home, command=(sys.executable, "-m", "vidjury"), **environment):
        super().__init__()
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "VIDJURY_"))}
        self.environment = {**inherited, "VIDJURY_HOME": str(home), **environment}
        self.home, self.command, self.port = home, list(command), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        home.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments, check=True):
        command = [*self.command, *map(str, arguments)]
        result = subprocess.run(
            command,
            env=self.environment,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert "Error: Unexpected" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json").stdout)

    def start(self, *arguments):
        """A command in the background, killed when the site closes."""
        command = [*self.command, *map(str, arguments)]
        process = subprocess.Popen(
            command,
            env=self.environment,
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def serve(self, *options, command="serve"):
        """The server's process, once it answers at `url`. `link` is the first link that it printed."""
        process = self.start(command, "--port", self.port, *options)
        self.link = next(word for line in process.stdout for word in line.split() if word.startswith("http"))
        wait_until(lambda: process.poll() is not None or answers(f"{self.url}/healthz"))
        assert process.poll() is None
        return process
