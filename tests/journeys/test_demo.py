import pytest
from playwright.sync_api import expect

from tests.support.room import enter, vote


@pytest.mark.slow
def test_the_demo_signs_in_shows_simulated_results_and_takes_a_vote(site, new_page):
    server = site.serve("--no-browser", command="demo")
    page = new_page()
    page.goto(site.link)
    page.get_by_role("link", name="demo").click()
    page.get_by_role("link", name="See the results").click()
    expect(page.get_by_text("This project is simulated")).to_be_visible()

    people = [
        row["model"] for row in site.json("leaderboard", "demo", "--study", "simulated-panel")["models"]
    ]
    assert (len(people), people[0], people[-1][-1]) == (17, "sim-clean", "4")
    [baseline] = site.json("judges", "demo", "--study", "simulated-panel")["judges"]
    assert baseline["srcc"] > 0.5

    vote(enter(new_page(), server.stdout.readline().split()[-1]), "ArrowLeft")
    server.terminate()
    server.wait()
    site.serve("--no-browser", command="demo")
    assert len(site.run("export", "votes", "demo", "--study", "try-voting").stdout.splitlines()) == 2
