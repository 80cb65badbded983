import pytest
from django.urls import reverse

from annotation.keys import key_of
from annotation.people import change_annotator, invite
from annotation.studies import change_study
from catalog.models import Brief
from tests.support.catalog import fill_project


def state(client, annotator):
    return client.get(f"{annotator.path}steps").json()


def send(client, annotator, step):
    return client.post(f"{annotator.path}steps", step, "application/json")


def test_the_foretold_pair_is_the_one_served_through_a_whole_study(client, seat):
    annotator = seat(7, 2, repeat_every=5)
    now = state(client, annotator)
    for turn in range(100):
        choice = ("left", "tie", "right", "right", "skip")[turn % 5]
        after = send(client, annotator, {"assignment": now["pair"]["assignment"], "choice": choice}).json()
        assert after["pair"] == now["upcoming"].get(choice)
        if not (now := after)["pair"]:
            break
    assert (now["status"], now["progress"]["share"]) == ("done", 1)


def test_nothing_sent_names_a_model_or_a_file(client, seat, project):
    annotator = seat(filled=fill_project(project, 3, 1, type="flt"))
    clips = state(client, annotator)["pair"]["clips"]
    paths = ["", "steps", "ending", *(clip["url"] for clip in clips)]
    responses = [client.get(annotator.path + path) for path in paths]
    assert {response.status_code for response in responses} == {200}
    received = b"".join(response.serialize_headers() + response.getvalue() for response in responses)
    for clip in annotator.filled.clips:
        for secret in (clip.model.name, clip.video.digest[:16], clip.video.playable[3:19]):
            assert secret.encode() not in received


def test_a_clip_opens_only_for_its_annotator(client, seat):
    annotator = seat()
    url = state(client, annotator)["pair"]["clips"][0]["url"]
    other = client.get(f"/vote/{key_of(invite(annotator.study, 'expert-2'))}/{url}")
    assert (client.get(annotator.path + url).status_code, other.status_code) == (200, 404)


def test_the_researchers_text_stays_text(client, seat, project):
    filled, markup = fill_project(project, 2, 1), "<img src=x onerror=alert(1)>"
    Brief.objects.update(prompt=markup, rubric=markup)
    annotator = seat(filled=filled, instructions=markup)
    for html in (client.get(annotator.path).text, state(client, annotator)["pair"]["brief"]):
        assert "&lt;img src=x" in html
        assert markup not in html


@pytest.mark.parametrize(
    "change", [{"choice": "best"}, {"assignment": "x"}, {"watched": 2}, {"seconds": "NaN"}, {"note": "\0"}]
)
def test_a_bad_step_is_refused_with_a_reason_and_the_state(client, seat, stored, change):
    annotator = seat()
    pair = state(client, annotator)["pair"]
    reply = send(client, annotator, {"assignment": pair["assignment"], "choice": "left", **change}).json()
    assert reply["refused"]
    assert reply["pair"] == pair
    assert stored(annotator) == []


def test_half_an_emoji_does_not_cost_the_vote(client, seat, stored):
    annotator = seat()
    vote = {"assignment": state(client, annotator)["pair"]["assignment"], "choice": "left"}
    send(client, annotator, {**vote, "note": "blurred \ud83d"})
    assert [cast.note for cast in stored(annotator)] == ["blurred ?"]


@pytest.mark.parametrize("body", ["", "[1]", "7", "{", "[" * 100_000], ids=len)
def test_a_body_that_is_no_step_is_refused(client, seat, body):
    assert "JSON object" in send(client, seat(), body).json()["refused"]


def test_an_early_vote_is_retried_only_if_waiting_can_help(client, seat):
    annotator = seat(min_watch=600)
    vote = {"assignment": state(client, annotator)["pair"]["assignment"], "choice": "left"}
    assert "at least 600 s" in send(client, annotator, {**vote, "played": 1}).json()["refused"]
    assert send(client, annotator, {**vote, "played": 600}).json() == {"early": True}


def test_a_withdrawn_link_opens_nothing(client, seat):
    annotator = seat()
    url = state(client, annotator)["pair"]["clips"][0]["url"]
    change_annotator(annotator, revoked=True)
    assert state(client, annotator) == {"revoked": True}
    for path in (annotator.path, annotator.path + url, f"{annotator.path}ending", "/vote/1-abc/"):
        response = client.get(path)
        assert response.status_code == 404
        assert "Ask the researcher for a new one" in response.text


def test_the_completion_code_is_shown_only_at_the_end(client, seat):
    annotator = seat(2, completion_code="C0FFEE")
    assert not any("C0FFEE" in client.get(annotator.path + path).text for path in ("", "steps", "ending"))
    vote = {"assignment": state(client, annotator)["pair"]["assignment"], "choice": "left"}
    change_study(annotator.study, status="paused")
    assert "is paused" in client.get(f"{annotator.path}ending").text
    send(client, annotator, vote)
    assert "C0FFEE" in client.get(f"{annotator.path}ending").text


def test_time_left_follows_the_annotators_own_pace(client, seat):
    annotator = seat(4, 2)
    now = state(client, annotator)
    assert now["progress"]["text"] == "0 answered · about 12 to go · 0 of 2 tasks done"
    for _ in range(3):
        vote = {"assignment": now["pair"]["assignment"], "choice": "tie", "seconds": 20}
        now = send(client, annotator, vote).json()
    assert now["progress"] == {
        "share": 0.25,
        "text": "3 answered · about 9 to go (3 min) · 0 of 2 tasks done",
    }


def test_a_watch_time_that_rises_does_not_refuse_a_vote_on_its_way(client, seat, stored):
    annotator = seat(min_watch=600)
    state(client, annotator)
    change_study(annotator.study, min_watch=0)
    vote = {"assignment": state(client, annotator)["pair"]["assignment"], "choice": "left", "played": 1}
    change_study(annotator.study, min_watch=5)
    for _ in range(2):
        assert "refused" not in send(client, annotator, vote).json()
    assert len(stored(annotator)) == 1


def test_votes_that_arrive_after_closing_wait_for_a_reopening(client, owner_client, seat, stored):
    annotator = seat()
    study, now = annotator.study, state(client, annotator)
    change_study(study, status="closed")
    for pair, choice in [(now["pair"], "left")] * 2 + [(now["upcoming"]["left"], "tie")]:
        reply = send(client, annotator, {"assignment": pair["assignment"], "choice": choice}).json()
        assert (reply["status"], reply.get("refused")) == ("closed", None)
    assert stored(annotator) == []
    page = owner_client.get(reverse("annotation:study", args=[study.project_id, study.pk]))
    assert "arrived after closing: 2" in page.text
    change_study(study, status="open")
    assert [vote.choice for vote in stored(annotator)] == ["left", "tie"]
