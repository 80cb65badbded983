import json

import pytest

from accounts.errors import UserError
from annotation.keys import key_of, open_key_of, study_of_open_key
from annotation.models import Annotator, Vote
from annotation.people import change_annotator, join
from annotation.studies import change_study
from catalog.storage import local_path
from tests.support.studies import Voter


def test_nothing_names_a_model_or_follows_it_across_tasks(make_study):
    voter, tasks_of, received = Voter(make_study(type="flt")), {}, []
    while "left" in (shown := voter.shown):
        received.append(json.dumps(shown))
        for side in ("left", "right", "first_frame", "last_frame"):
            response = voter.client.get(shown[side], headers={"Accept": "video/*"})
            assert response.status_code == 200
            received.append(str(response.headers))
            tasks_of.setdefault(shown[side], set()).add(shown["task"])
        clip = b"".join(voter.client.get(shown["left"]))
        assert clip == local_path(voter.row.left_clip.video.playable).read_bytes()
        assert voter.row.left_clip.video.digest[:8] not in "".join(received)
        voter.vote()
    assert "model-" not in "".join(received)
    # The tasks share their files, and yet each clip and frame has one address of its own.
    assert [len(tasks) for tasks in tasks_of.values()] == [1] * 12
    assert len({len(address) for address in tasks_of}) == 1


def test_clips_and_assignments_work_only_for_their_annotator(client, study, voter):
    other = Voter(study, "expert-2")
    assert other.client.get(voter.shown["left"]).status_code == 404
    assert client.get(voter.shown["left"]).status_code == 401
    assert other.post("votes", voter.shown["assignment"], choice="left").status_code == 400
    assert other.post("undo", voter.vote()).status_code == 400
    assert Vote.objects.count() == 1


def test_an_annotator_reaches_nothing_of_the_researchers(project, study, voter, api):
    for path in ("", "/quality", "/annotators", "/votes.csv", "/board"):
        address = f"/api/v1/projects/{project.pk}/studies/{study.pk}{path}"
        assert (voter.client.get(address).status_code, api.get(address).status_code) == (401, 200)
    for path in (f"studies/{study.pk}/", f"clips/{voter.row.left_clip_id}/video"):
        assert voter.client.get(f"/projects/{project.pk}/{path}").status_code == 302
    assert api.get("/api/v1/next").status_code == 401


def test_a_revoked_key_stays_dead_and_a_new_one_resumes(study, voter):
    voter.vote()
    change_annotator(voter.annotator, revoked=True)
    again = Voter(study, "Expert-1")
    assert again.shown == voter.shown
    assert voter.client.get("/api/v1/next").status_code == 401
    assert voter.client.get(voter.shown["left"]).status_code == 401
    assert key_of(again.annotator).partition("-")[2] not in str(list(Annotator.objects.values()))


def test_the_open_link_admits_participants_up_to_a_limit(make_study):
    study = make_study(open_link=True, max_participants=2, completion_code="C0DE")
    invited, key = Voter(study, "expert-1"), open_key_of(study)
    assert study_of_open_key(key) == study
    assert join(study, "5f1a") == join(study, " 5F1A ") != join(study, "77b2")
    for name, message in (("9c03", "full"), ("expert-1", "taken")):
        with pytest.raises(UserError, match=message):
            join(study, name)
    assert "C0DE" not in str(invited.shown)
    invited.finish()
    assert invited.shown == {"done": True, "completion_code": "C0DE"}
    change_study(study, open_link=False)
    change_study(study, open_link=True)
    assert study_of_open_key(key) is None
