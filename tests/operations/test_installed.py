"""The product as it is installed: with only its declared dependencies, and far from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.operations.steps import Annotator, leaderboard, open_study
from tests.support.site import Site

pytestmark = pytest.mark.slow
CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, CHECKOUT], check=True, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=CHECKOUT, text=True).strip()
    return f"git+{CHECKOUT.as_uri()}@{head}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_import_vote_judge_and_report(source, scripts, clips_folder, tmp_path, new_page):
    pip = [scripts / "pip", "--quiet"]
    subprocess.run([*pip, "uninstall", "--yes", "vidjury"], check=True)
    subprocess.run([*pip, "install", "-c", CHECKOUT / "constraints.txt", source(tmp_path)], check=True)
    with Site(tmp_path / "home", [scripts / "vidjury"]) as site:
        site.serve()
        invitation = open_study(site, clips_folder)
        page = new_page()
        page.goto(invitation["link"])
        page.wait_for_selector("#room video", state="attached")
        assert page.evaluate("getComputedStyle(document.body).marginTop") == "0px"
        with Annotator(site, invitation["token"]) as annotator:
            assert annotator.vote() == 18
        assert [row["model"] for row in leaderboard(site)["models"]] == [f"model-{n}" for n in range(4)]
        site.run("judge", "add", "pixels", "--model", "baseline:pixels")
        site.run("judge", "run", "lab", "--judge", "pixels")
        site.run("report", "lab", "--out", tmp_path / "report")
        assert "model-0" in (tmp_path / "report" / "index.html").read_text()
