"""A researcher can see what an efficient study aims at, why it has stopped, and how to go on."""

import pytest
from playwright.sync_api import expect

from tests.support.catalog import fill_project
from tests.support.studies import Voter


def test_the_aim_the_stop_and_the_way_on_are_shown(make_study, project, cli, owner_client):
    study = make_study(vote_budget=4)
    page = f"/projects/{project.pk}/studies/{study.pk}/board/"
    assert "0 of 4 votes." in cli("study", "status", "trial", "main").stdout
    Voter(study, "expert-1").finish()
    for text in (cli("study", "status", "trial", "main").stdout, owner_client.get(page).text):
        assert "raise the budget" in text
        assert "It aims at the whole leaderboard, and stops at 4 votes." in text
    changed = cli("study", "aim", "trial", "main", "--aim-model", "model-01", "--precision", 80).stdout
    assert "It aims at model-01 against the rest, and stops at ±80 Elo." in changed
    assert "4 of about" in owner_client.get(page).text


@pytest.mark.slow
def test_the_form_shows_only_the_fields_that_count(project, owner_page):
    fill_project(project, 3, 1)
    owner_page.goto(f"/projects/{project.pk}/studies/new/")
    aim, model = owner_page.get_by_label("Aim at"), owner_page.get_by_label("The one model")
    expect(owner_page.get_by_text("Expert-hours")).to_be_visible()
    expect(aim).to_be_hidden()
    owner_page.get_by_label("Protocol").select_option("efficient")
    expect(aim).to_be_visible()
    expect(model).to_be_hidden()
    aim.select_option("model")
    expect(model).to_be_visible()
