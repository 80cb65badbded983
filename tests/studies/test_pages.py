from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from accounts.models import User
from annotation.importing import import_study
from annotation.models import Study
from annotation.records import study_votes
from catalog.files.votes import read_votes
from tests.support.catalog import fill_project
from tests.support.studies import Voter


@pytest.mark.parametrize("page", ["", "board/", "quality/", "checks/", "remarks/", "settings/", "votes.csv"])
def test_pages_are_for_members_and_keep_text_as_text(owner_client, project, study, page):
    Voter(study, "<b>expert</b>").vote("broken_left", note="<b>note</b>")
    address = f"/projects/{project.pk}/studies/{study.pk}/{page}"
    response = owner_client.get(address)
    assert (response.status_code, b"<b>" in response.content) == (200, False)
    owner_client.force_login(User.objects.create_user("outsider"))
    assert owner_client.get(address).status_code == 404


def test_only_an_owner_deletes_a_study(client, project, study):
    client.force_login(project.memberships.create(user=User.objects.create_user("r"), role="researcher").user)
    response = client.post(f"/projects/{project.pk}/studies/{study.pk}/delete/", {"confirm": "main"})
    assert (response.status_code, Study.objects.count()) == (403, 1)


def test_a_researcher_votes_without_signing_out(owner_client, project, study):
    room = owner_client.post(f"/projects/{project.pk}/studies/{study.pk}/vote/", follow=True)
    assert (room.status_code, room.resolver_match.app_name) == (200, "room")
    assert study.annotators.get().name == "project-owner"


@pytest.mark.slow
def test_a_researcher_runs_a_study_from_the_browser(owner_page, project):
    page = owner_page
    fill_project(project, 4, 6)
    page.goto(f"/projects/{project.pk}/studies/")
    page.get_by_role("link", name="Make the first study").click()
    expect(page.get_by_text("Aim and stop")).to_be_hidden()
    for section in page.locator("summary:visible").all():
        section.click()
    page.get_by_label("Name", exact=True).fill("main")
    page.get_by_label("S=1").check()
    page.get_by_label("model-03").uncheck()
    page.get_by_label("Minimum watch time").fill("0")
    page.get_by_label("Draw a sample").fill("5")
    page.get_by_role("button", name="Create the study").click()
    expect(page.get_by_text("cannot be drawn from 2 tasks")).to_be_visible()
    page.get_by_label("Draw a sample").fill("1")
    page.get_by_role("button", name="Create the study").click()
    page.get_by_label("Names").fill("expert-1, expert-2")
    page.get_by_role("button", name="Invite").click()
    assert "/vote/" in page.get_by_label("expert-2").input_value()

    study = Study.objects.get()
    assert study.constants == {}
    voter = Voter(study)
    assert voter.finish() == 3
    expect(page.locator(".board .exhausted")).to_have_text("3 · no pair left", timeout=60_000)

    page.get_by_role("link", name="Checks").click()
    page.get_by_role("group", name="model-00").get_by_label("Better").check()
    page.get_by_role("group", name="model-03").get_by_label("Worse").check()
    page.get_by_role("button", name="Add the pair").click()
    page.get_by_role("cell", name="model-00 beats model-03").wait_for()

    page.get_by_label("Study").get_by_role("link", name="Settings").click()
    page.get_by_label("model-03").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("The settings are saved.").wait_for()
    voter.next()
    voter.finish()
    assert len(study_votes(study)) == 6
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Resume").wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download votes").click()
    assert len(download.value.path().read_text().splitlines()) == 7

    page.get_by_role("link", name="Quality").click()
    page.get_by_role("row", name="expert-1").get_by_role("button", name="Exclude").click()
    page.get_by_role("button", name="Include").wait_for()
    assert study_votes(study).is_empty()


def test_an_imported_study_has_its_pages_and_takes_no_votes(owner_client, project):
    rows = [{"model_a": "x", "model_b": "y", "winner": "model_a", "annotator": name} for name in "ab"]
    study, _ = import_study(project, "old", read_votes(rows), {})
    address = f"/projects/{project.pk}/studies/{study.pk}/"
    assert b"100% of 1" in owner_client.get(address, follow=True).content
    for page in ("../", "remarks/", "settings/", "checks/", "board/", "votes.csv"):
        assert owner_client.get(urljoin(address, page)).status_code == 200
    assert owner_client.post(f"{address}settings/", {"name": "older"}).status_code == 302
    assert owner_client.post(f"{address}status/", {"status": "open"}).status_code == 400
    assert owner_client.post(f"{address}vote/").status_code == 400
    assert Study.objects.values_list("name", "status").get() == ("older", "closed")
