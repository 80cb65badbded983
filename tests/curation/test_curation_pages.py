import io
import re
from urllib.parse import parse_qsl

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from accounts.projects import create_project
from catalog.briefs import save_task
from catalog.selection import excluded_ids
from curation.candidates import take_in
from curation.steps import RECIPES
from tests.curation.helpers import draw_source, overriding, run, standings
from tests.support.catalog import fill_project


@pytest.fixture
def url(project):
    return lambda name, *arguments: reverse(f"curation:{name}", args=[project.pk, *arguments])


def start(client, address, **typed_since):
    shown = re.search(r'formaction="(.+?)"', client.get(address).text)[1]
    path, _, query = address.partition("?")
    return client.post(
        path + shown, dict(parse_qsl(query, keep_blank_values=True)) | typed_since, follow=True
    )


def test_every_page_opens_in_an_empty_project(owner_client, url):
    for address in [*map(url, ("review", "sources", "clips", "bundle")), *(url("order", n) for n in RECIPES)]:
        assert owner_client.get(address).status_code == 200
    assert owner_client.get(url("worklist")).status_code == 400


def test_writing_and_reviewing(project, owner_client, url, lmm):
    lmm.decide = overriding("write", "t2v-0002", "?")
    address = url("order", "write") + "?lmm=writer&count=12&reasoning=0.2&theme=<b>Bees"
    assert "plan has changed" in start(owner_client, address, count=24).text
    page = start(owner_client, address, budget=5).text
    assert project.runs.get().budget == 5
    assert ("Prompt by openai:gpt-4o" in page, "&lt;b&gt;Bees" in page, "<b>" in page) == (True, True, False)
    assert "too easy" in owner_client.get(url("review") + "?standing=dropped&step=levels").text
    assert "not JSON" in owner_client.get(url("review") + "?standing=failed").text

    first, failed = project.candidates.order_by("pk")[:2]
    assert "Rubric, written by openai:gpt-4o" in owner_client.get(url("candidate", first.pk)).text
    owner_client.post(url("candidate", first.pk), {"prompt": "Nine bees", "rubric": "", "decision": "accept"})
    assert project.tasks.get().brief.prompt == "Nine bees"
    refused = owner_client.post(url("decisions"), {"decision": "accept", "candidate": [failed.pk]})
    assert (refused.status_code, "no prompt yet" in refused.text) == (400, True)
    owner_client.post(url("decisions"), {"decision": "all"})
    assert project.tasks.count() == 5


def test_mining_an_upload(project, owner_client, url, lmm, tmp_path):
    with draw_source(tmp_path / "press.mp4", 20, [(5, 11)]).open("rb") as file:
        owner_client.post(url("sources"), {"file": file, "origin": "Our lab", "licence": "CC0"})
    start(owner_client, url("order", "mine") + "?lmm=writer&reasoning=0")
    candidate = project.candidates.get()
    assert "Licence: CC0" in owner_client.get(url("candidate", candidate.pk)).text
    assert [owner_client.get(url("frame", candidate.pk, e)).status_code for e in ("first", "last")] == [
        200,
        404,
    ]
    assert owner_client.post(url("remove-source", candidate.source_id)).status_code == 400


def test_checking_and_overruling(project, owner_client, url):
    filled = fill_project(project, models=1, tasks=1, type="kft")
    assert "By the reference check" in start(owner_client, url("order", "check") + "?tasks=").text
    owner_client.post(url("overrule", filled.clips[0].pk))
    run(project, "check")
    assert not excluded_ids(project)


def test_other_projects_and_local_models_are_out_of_reach(project, owner, owner_client, url):
    save_task(other := create_project("other", owner), "a", prompt="A kite")
    take_in(other)
    candidate = other.candidates.get()
    assert owner_client.get(url("candidate", candidate.pk)).status_code == 404
    owner_client.post(url("decisions"), {"decision": "reject", "candidate": [candidate.pk]})
    assert standings(other) == {"a": "open"}
    assert "Only an owner of the server" in owner_client.get(url("order", "safety") + "?lmm=local:x").text


def test_the_api_covers_the_job(project, owner, api, lmm, studio, tmp_path):
    root = f"/api/v1/projects/{project.pk}/curation/"
    with draw_source(tmp_path / "press.mp4", 20, [(5, 11)]).open("rb") as file:
        sent = api.post(root + "sources", {"file": file, "origin": "Our lab", "licence": "CC0"}, "multipart")
    assert api.get(root + "sources").json()["results"] == [sent.json()]
    order = {"recipe": "mine", "lmm": "writer", "budget": 1}
    assert api.post(root + "plans", order).json()["calls"] == 4
    assert api.post(root + "runs", order).json()["state"] == "finished"
    (candidate,) = api.get(root + "candidates?standing=open").json()["results"]
    changed = api.patch(root + f"candidates/{candidate['id']}", {"prompt": "A block slides"}).json()
    assert "1. A block slides" in changed["rubric"]
    assert (changed["prompt"], changed["authors"]["prompt"]) == ("A block slides", "openai:gpt-4o")
    assert api.post(root + "decisions", {"decision": "accept", "candidates": None}).json() == {"count": 1}

    studio.faults.extend(["ignore_frames", "broken_receipt"])
    api.post(root + "runs", {"recipe": "generate", "models": ["middle"], "samples": 2})
    funnel = api.get(root + "funnel").json()
    assert ([each["model"] for each in funnel["excluded"]], funnel["candidates"]["accepted"]) == (
        ["middle"],
        1,
    )
    doubtful = funnel["not_generated"][0]["id"]
    assert api.put(root + f"generations/{doubtful}/job", {"job": list(studio.jobs)[1]}).status_code == 204
    assert api.get(root + "generations").json()["count"] == 2
    assert api.get(root + "worklist").status_code == 200

    bundle = io.BytesIO(api.get(root + "bundle").getvalue())
    copy = f"/api/v1/projects/{create_project('copy', owner).pk}/curation/"
    assert api.post(copy + "bundle", {"file": bundle}, "multipart").json() == {"tasks": 1, "clips": 1}
    assert api.post(copy + "take-in").json() == {"count": 1}


@pytest.mark.slow
def test_from_a_theme_to_the_catalog_in_a_browser(project, owner_page, url, lmm):
    page = owner_page
    page.goto(url("review"))
    page.get_by_role("link", name="Write tasks").click()
    page.get_by_label("LMM").fill("writer")
    page.get_by_label("Size of the pool").fill("12")
    page.get_by_role("button", name="Show the plan").click()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("link", name="t2v-0002").click()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Tasks", exact=True).click()
    page.get_by_role("link", name="t2v-0001").click()
    page.get_by_role("button", name="Reject").click()
    page.get_by_role("button", name="Accept all 5").click()
    expect(page.get_by_role("link", name="Accepted 5")).to_be_visible()
    assert not project.findings.filter(step="edit")
