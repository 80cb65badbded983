import gc
import json
import os
import shutil
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect
from rest_framework.test import APIClient

from accounts.models import User
from accounts.projects import create_project
from accounts.tokens import create_token
from catalog.importing.uploads import work_on
from tests.support.browser import WINDOW, chromium, find_chromium
from tests.support.site import Site, scratch_database, wait_until

expect.set_options(timeout=60_000)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail each test that would be skipped.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report


@pytest.fixture(autouse=True)
def imports_in_this_process(monkeypatch):
    """Another process could not see the test's database. Those of `site` start theirs as usual."""
    monkeypatch.setattr("catalog.tasks.work_apart", work_on)


@pytest.fixture(scope="session")
def public_data():
    """The folder of real public clips and votes, which is not part of the project."""
    if not (folder := os.environ.get("VIDJURY_TEST_DATA")):
        pytest.skip("VIDJURY_TEST_DATA does not name the folder of public test data")
    return Path(folder).resolve()


@pytest.fixture
def owner(db):
    """The owner of `project`, who does not own the server."""
    return User.objects.create_user("project-owner")


@pytest.fixture
def project(owner):
    return create_project("trial", owner)


@pytest.fixture
def owner_client(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def api(owner):
    return APIClient(headers={"Authorization": f"Bearer {create_token(owner, 'tests')[1]}"})


@dataclass
class Ran:
    returncode: int
    stdout: str
    stderr: str

    def json(self):
        assert self.returncode == 0, self.stderr
        return json.loads(self.stdout)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process. One that uses the data folder needs `db` too."""
    from vidjury.cli import main

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["vidjury", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        ran = Ran(stopped.value.code or 0, *capsys.readouterr())
        if "Error: Unexpected" in ran.stderr:
            raise stopped.value.__context__
        return ran

    return run


@pytest.fixture
def live(transactional_db):
    """The address of the real web server, running in this process on the test's database."""
    from vidjury import serving

    listener, server = serving.listen("127.0.0.1", 0), serving.web_server()
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    wait_until(lambda: server.started)
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join()
    server.config.app.pool.shutdown()
    gc.collect()  # Closes the threads' connections, which would keep PostgreSQL from dropping the database.


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("migrated")) as site:
        site.command = [sys.executable, "-c"]
        site.run("from vidjury.startup import start; start()")
    return site.home


@pytest.fixture
def site(tmp_path, migrated_home):
    """Real processes, on SQLite, or on PostgreSQL where the suite itself runs on it."""
    with Site(shutil.copytree(migrated_home, tmp_path / "home")) as site:
        if server := os.environ.get("VIDJURY_DATABASE_URL"):
            site.environment["VIDJURY_DATABASE_URL"] = site.enter_context(scratch_database(server))
        yield site


@pytest.fixture
def postgres_url():
    """The URL of an empty PostgreSQL database."""
    if not (server := os.environ.get("VIDJURY_TEST_POSTGRES")):
        pytest.skip("VIDJURY_TEST_POSTGRES does not give the URL of a PostgreSQL server")
    with scratch_database(server) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    # Per module, since asyncio.run cannot be used while Playwright's loop holds the main thread.
    if not find_chromium():
        pytest.skip("Chromium is not on PATH, and VIDJURY_CHROMIUM does not name it")
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Opens a page in a profile of its own. A script error or a policy violation fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": WINDOW, **options}))
        contexts[-1].set_default_timeout(60_000)
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def owner_page(new_page, live, owner_client):
    page = new_page(base_url=live)
    cookie = owner_client.cookies["vidjury_session"]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live}])
    return page
