"""The whole job on FETV's clips, by commands and a browser alone. The two annotators are scripted."""

import csv
import io

import krippendorff
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import create_owner
from tests.support.lmm_servers import stand_in
from tests.support.room import enter, vote

PAIRS = 8 * 6
SIDES = """() => [...document.querySelectorAll(".picture video")].map((video) => video.videoWidth)"""


def by_width(left, right):
    return "ArrowDown" if left == right else "ArrowLeft" if left > right else "ArrowRight"


def column(page, table, heading):
    headings = page.locator(f"section#{table} thead tr:last-child th").all_inner_texts()
    cells = page.locator(f"section#{table} tbody tr > :nth-child({headings.index(heading) + 1})")
    return cells.all_inner_texts()


def alpha_of(votes):
    """By the reference package, with each pair entered in both orientations."""
    units = {}
    for row in votes:
        for a, b in (("model_a", "model_b"), ("model_b", "model_a")):
            answer = {a: 0, b: 1, "tie": 2}[row["winner"]]
            units.setdefault((row["task"], row[a], row[b]), {})[row["annotator"]] = answer
    matrix = np.array([[unit[name] for unit in units.values()] for name in ("expert-1", "expert-2")])
    return krippendorff.alpha(matrix, level_of_measurement="nominal")


@pytest.mark.slow
def test_from_a_folder_of_clips_to_the_judge_leaderboard(site, public_data, new_page):
    fetv = public_data / "fetv"
    models = sorted(folder.name for folder in (fetv / "clips").iterdir())
    site.run("import", "clips", "fetv", fetv / "clips", "--prompts", fetv / "prompts.csv")
    site.run("study", "create", "fetv", "main", "--min-watch", 0)
    site.serve()

    received = []
    for name, whim in (("expert-1", PAIRS), ("expert-2", 5)):
        page = new_page()
        page.on("response", lambda reply: received.append(f"{reply.url} {reply.headers}"))
        enter(page, site.json("study", "invite", "fetv", "main", name)["link"])
        for number in range(1, PAIRS + 1):
            page.locator("[data-state=ready]").wait_for()
            received.append(page.content())
            vote(page, by_width(*page.evaluate(SIDES)) if number % whim else "ArrowDown")
        page.get_by_text("You are done").wait_for()
    assert not [model for model in models if model in "".join(received).lower()]

    with stand_in() as server:
        site.run(
            "judge", "add", "sharp-eye", "--model", "openai:stand-in", "--base-url", server.base_url("openai")
        )
        site.run("judge", "run", "fetv", "--judge", "sharp-eye", "--yes")
        assert [len(call.images) for call in server.calls] == [16] * 2 * PAIRS

    page = new_page()
    create_owner(page, site.link)
    page.get_by_role("link", name="fetv").click()
    page.get_by_role("link", name="See the results").click()
    results = page.url

    for option, name in (("study", "main"), ("judge", "sharp-eye")):
        board = site.json("leaderboard", "fetv", f"--{option}", name)["models"]
        page.goto(f"{results}leaderboard/?{option}={name}")
        assert column(page, "models", "Model") == [row["model"] for row in board]
        assert sorted(row["model"] for row in board) == models
        assert board[0]["elo"] > board[-1]["elo"] + 50

    votes = list(csv.DictReader(io.StringIO(site.run("export", "votes", "fetv", "--study", "main").stdout)))
    assert len(votes) == 2 * PAIRS
    page.goto(f"{results}agreement/?study=main")
    expect(page.locator("dl.stats dd").first).to_contain_text(f"{alpha_of(votes):.3f}")

    [judge] = site.json("judges", "fetv", "--study", "main")["judges"]
    page.goto(f"{results}judges/?study=main")
    assert column(page, "judges", "Judge") == ["sharp-eye"]
    assert column(page, "judges", "SRCC")[0].startswith(f"{judge['srcc']:.3f}".replace("-", "−"))
    assert judge["confident"] == 1
