import pytest

from accounts.projects import create_project
from judging.models import Judge
from tests.judging.helpers import judge_at, run
from tests.support.catalog import fill_project


@pytest.fixture
def root(project):
    fill_project(project, models=3, tasks=1)
    return f"/api/v1/projects/{project.pk}"


def test_plan_run_resume_and_open_a_call(api, root, server):
    order = {"judges": [(judge := judge_at(server)).pk]}
    assert api.post(f"{root}/judges/{judge.pk}/test").json()["reading"] == "model_a"
    planned = api.post(f"{root}/plans", order).json()
    assert (planned["calls"], planned["judges"][0]["stored"]) == (5, 1)
    started = api.post(f"{root}/runs", order | {"budget": planned["cost"] / 2}).json()
    assert started["state"] == "out_of_budget"
    resumed = api.post(f"{root}/runs/{started['id']}/resume", {"budget": None}).json()
    assert (resumed["state"], resumed["judges"][0]["answered"]) == ("finished", 6)
    assert api.post(f"{root}/runs/{started['id']}/pause").status_code == 400
    calls = f"{root}/judges/{judge.pk}/calls"
    listed = api.get(calls, {"model": ["model-00", "model-01"]}).json()["results"]
    (first,) = (each for each in listed if each["model_a"] == "model-00")
    opened = api.get(f"{calls}/{first['id']}").json()
    assert (len(listed), opened["attempts"][0]["text"]) == (2, "better")
    assert api.get(f"{calls}/{first['id']}/media/3").content == server.calls[0].images[3].data
    assert api.get(f"{calls}/{first['id']}/media/4").status_code == 404


def test_a_researcher_adds_and_edits_a_hosted_judge(api, root):
    added = api.post(f"{root}/judges", {"name": "mine", "model": "openai:gpt-4o"}).json()
    edited = api.patch(f"{root}/judges/{added['id']}", {"instructions": "Look twice.", "frames": 4})
    assert (edited.status_code, edited.json()["instructions"]) == (200, "Look twice.")
    assert api.post(f"{root}/judges", {"name": "MINE", "model": "openai:gpt-4o"}).status_code == 400


@pytest.mark.parametrize("attempt", ["address", "local"])
def test_only_a_server_owner_sets_an_address_or_a_local_model(api, root, owner, server, tmp_path, attempt):
    wanted = {"model": f"local:{tmp_path}"} if attempt == "local" else {"base_url": server.base_url()}
    mine = api.post(f"{root}/judges", {"name": "mine", "model": "openai:gpt-4o"}).json()
    new = {"name": "new", "model": "openai:gpt-4o", **wanted}
    for refused in (api.post(f"{root}/judges", new), api.patch(f"{root}/judges/{mine['id']}", wanted)):
        assert "owner of the server" in refused.json()["detail"]
    owner.is_superuser = True
    owner.save()
    assert api.post(f"{root}/judges", new).status_code == 201


def test_another_persons_judge_can_be_used_and_varied_but_not_changed(api, root, server):
    url = f"{root}/judges/{(theirs := judge_at(server)).pk}"
    assert api.patch(url, {"price_input": 0, "price_output": 0}).status_code == 400
    assert api.patch(url, {"model": "openai:other"}).status_code == 400
    assert api.delete(f"{url}?confirm=judge").status_code == 400
    variant = api.patch(url, {"mode": "no-rubric"})
    assert (variant.status_code, variant.json()["base_url"]) == (201, theirs.base_url)
    assert Judge.objects.get(pk=theirs.pk).mode == "rubric"


def test_runs_and_calls_stay_in_their_project(api, project, root, owner, server):
    finished = run(project, judge := judge_at(server))
    call = api.get(f"{root}/judges/{judge.pk}/calls").json()["results"][0]["id"]
    other = f"/api/v1/projects/{create_project('other', owner).pk}"
    assert api.get(f"{other}/runs/{finished.pk}").status_code == 404
    assert api.get(f"{other}/judges/{judge.pk}/calls/{call}").status_code == 404
    assert api.get(f"{other}/judges/{judge.pk}/standing").json()["answered"] == 0
    project.delete()
    assert Judge.objects.filter(pk=judge.pk).exists()
