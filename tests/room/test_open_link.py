from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from annotation.people import open_link_of
from annotation.studies import change_study
from tests.support.room import vote


@pytest.fixture
def study(seat):
    study = seat(
        2, completion_code="C0FFEE", completion_url="https://example.org/done", max_participants=1
    ).study
    change_study(study, open_link=True)
    study.link = urlsplit(open_link_of(study)).path
    return study


@pytest.mark.parametrize("name", ["participant", "PROLIFIC_PID", "workerId", "participantId"])
def test_the_same_id_comes_back_to_the_same_room(client, study, name):
    first = client.get(study.link, {name: "5f3a", "STUDY_ID": "9"})
    assert first.url == client.get(study.link, {"participant": " 5F3A"}).url
    assert client.get(first.url).status_code == 200
    assert [annotator.name for annotator in study.annotators.filter(participant=True)] == ["5f3a"]


@pytest.mark.parametrize("given", ["", " ", "{{%PROLIFIC_PID%}}", "${workerId}"])
def test_a_missing_or_unfilled_id_is_asked_for(client, study, given):
    assert "Your participant id" in client.get(study.link, {"PROLIFIC_PID": given}).text
    assert not study.annotators.filter(participant=True).exists()


def test_a_full_study_and_a_withdrawn_link_say_so(client, study):
    client.get(study.link, {"participant": "first"})
    assert "This study is full" in client.get(study.link, {"participant": "second"}).text
    change_study(study, open_link=False)
    assert client.get(study.link, {"participant": "first"}).status_code == 404


@pytest.mark.slow
def test_a_participant_ends_on_the_completion_code(live, new_page, study):
    page = new_page(base_url=live)
    page.goto(study.link)
    page.get_by_label("Your participant id").fill("5f3a")
    page.keyboard.press("Enter")
    page.locator("#instructions").get_by_role("button", name="Start").click()
    vote(page, "ArrowLeft")
    expect(page.get_by_label("Completion code")).to_have_value("C0FFEE")
    expect(page.get_by_role("link", name="Complete")).to_have_attribute("href", "https://example.org/done")
