from accounts.projects import create_project
from annotation.models import Study, Vote
from tests.support.catalog import fill_project
from tests.support.studies import Voter


def test_a_study_from_making_to_deleting(transactional_db, api, project):
    filled, studies = fill_project(project, 3, 3), f"/api/v1/projects/{project.pk}/studies"
    made = api.post(studies, {"name": "main", "tags": ["S=1"], "min_watch": 0, "open_link": True}).json()
    assert (made["tasks"], "/join/" in made["open_link"]) == ([filled.tasks[0].pk], True)
    study = f"{studies}/{made['id']}"
    gold = {"kind": "gold", "better": filled.clips[3].pk, "worse": filled.clips[4].pk}
    pair = api.post(f"{study}/check-pairs", gold).json()
    assert api.post(f"{study}/check-pairs", gold).status_code == 400
    assert api.delete(f"{study}/check-pairs/{pair['id']}").status_code == 204
    person = api.post(f"{study}/annotators", {"name": "expert-1"}).json()
    assert person["token"] in person["link"]

    voter = Voter(Study.objects.get())
    voter.vote("skip", note="too dark")
    voter.finish()
    cell = {"task": "task-000", "sample": 0, "votes": 3, "reason": "exhausted"}
    assert api.get(f"{study}/board").json()["results"] == [{"annotator": "expert-1", "cells": [cell]}]
    assert [(row["choice"], row["note"]) for row in api.get(f"{study}/remarks").json()["results"]] == [
        ("skip", "too dark")
    ]
    assert api.get(f"{study}/quality").json()["results"][0]["votes"] == 2
    assert len(api.get(f"{study}/votes.csv").content.splitlines()) == 3
    changed = api.patch(f"{study}/annotators/{person['id']}", {"excluded": True, "revoked": True}).json()
    assert (changed["excluded"], changed["link"]) == (True, None)
    assert len(api.get(f"{study}/votes.csv").content.splitlines()) == 1
    assert api.patch(study, {"status": "closed"}).json()["status"] == "closed"
    assert api.patch(study, {"four_choices": True}).status_code == 400

    assert api.delete(f"{study}?confirm=other").status_code == 400
    assert api.delete(f"{study}?confirm=main").status_code == 204
    assert (api.get(studies).json()["count"], Vote.objects.count()) == (0, 0)


def test_another_projects_rows_are_out_of_reach(api, owner, project, study):
    other = create_project("other", owner)
    theirs, address = fill_project(other), f"/api/v1/projects/{project.pk}/studies/{study.pk}"
    assert api.get(f"/api/v1/projects/{other.pk}/studies/{study.pk}").status_code == 404
    assert api.patch(address, {"tasks": [theirs.tasks[0].pk]}).status_code == 400
    pair = {"kind": "gold", "better": theirs.clips[0].pk, "worse": theirs.clips[1].pk}
    assert api.post(f"{address}/check-pairs", pair).status_code == 400
