import pytest
from django.urls import reverse
from playwright.sync_api import expect

from accounts.errors import UserError
from annotation.people import invite, link_of
from annotation.records import study_votes
from annotation.studies import create_study, find_study
from catalog.aspects.writing import save_aspect
from tests.support.catalog import fill_project
from tests.support.room import enter, vote
from tests.support.studies import Voter


def test_an_aspect_is_written_and_asked_through_the_commands(cli, project):
    fill_project(project, models=2, tasks=1)
    cli(
        "aspect",
        "save",
        "trial",
        "Legible text",
        "--description",
        "Read the signs.",
        "--question",
        "Legible?",
    )
    assert len(cli("aspect", "list", "trial", "--format", "json").json()["aspects"]) == 16
    asked = ("--aspect", "legible text", "--aspect", "Light-Change", "--four-choices", "--min-watch", 0)
    made = cli("study", "create", "trial", "main", *asked, "--format", "json").json()
    assert made["aspects"] == ["legible_text", "light_change"]
    voter = Voter(find_study(project, "main"), "expert-1")
    assert voter.shown["guideline"] == "Read the signs. Legible?"
    with pytest.raises(UserError, match="no aspect 'flicker'"):
        create_study(project, "other", aspects=["flicker"])


def test_a_study_keeps_the_wording_of_its_first_vote(project):
    fill_project(project, models=3, tasks=1)
    study = create_study(project, "main", aspects=["flickering"], min_watch=0)
    save_aspect(project, "flickering", description="Before.", question="Steady?")
    Voter(study, "expert-1").vote("left")
    save_aspect(project, "flickering", description="After.")
    assert Voter(study, "expert-2").shown["guideline"] == "Before. Steady?"
    later = create_study(project, "later", aspects=["flickering"])
    assert Voter(later, "expert-1").shown["guideline"] == "After. Steady?"


def test_aspects_are_written_on_the_page_and_through_the_api(owner_client, api, project):
    page, wording = (
        reverse("catalog:aspect", args=[project.pk]),
        {"description": "<b>Signs</b>", "question": "Q?"},
    )
    listing = owner_client.post(page, {"name": "Legible text", **wording}, follow=True).content.decode()
    assert "&lt;b&gt;Signs" in listing
    assert b"already an aspect" in owner_client.post(page, {"name": "legible-text", **wording}).content
    url = f"/api/v1/projects/{project.pk}/aspects"
    edited = api.post(url, {"name": "legible_text", "question": "Legible?"}, format="json").json()
    assert (edited["description"], project.aspects.count()) == ("<b>Signs</b>", 2)
    assert api.get(url).json()["results"][-1] == edited
    assert api.post(url, {"name": "bare"}, format="json").status_code == 400
    assert b"Versions" in owner_client.get(page, {"key": "legible_text"}).content


@pytest.mark.slow
def test_the_room_asks_each_aspect_of_one_viewing_in_its_own_words(project, live, new_page):
    fill_project(project, models=2, tasks=1)
    study = create_study(
        project, "main", aspects=["flickering", "light_change"], four_choices=True, min_watch=0
    )
    page = enter(new_page(), link_of(invite(study, "expert-1")))
    expect(page.locator("#brief")).to_contain_text("no flicker or jitter")
    expect(page.locator("#ballot")).to_contain_text("Both good")
    vote(page, "ArrowUp")
    expect(page.locator("#brief")).to_contain_text("change a lot")
    expect(page.locator("#ballot")).to_contain_text("Both have little")
    vote(page, "ArrowDown")
    answers = study_votes(study).select("aspect", "winner").rows()
    assert answers == [("flickering", "both_good"), ("light_change", "both_bad")]
