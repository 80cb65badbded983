import html
import re
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from django.urls import reverse

from accounts.models import User
from accounts.projects import create_project
from reports.items import ITEMS

MENU = [name for name, item in ITEMS.items() if item.section]


def url(project, item):
    return reverse("reports:item", args=[project.pk, item])


def urls_in(response, attribute):
    return [html.unescape(found) for found in re.findall(rf'{attribute}="(/projects/[^"]+)"', response.text)]


def test_an_empty_project_says_what_to_do_next(owner_client, project):
    for item in MENU:
        page = owner_client.get(url(project, item))
        assert page.status_code == 200
        assert "Nothing to show yet" in page.text
    assert "invite annotators" in owner_client.get(reverse("reports:results", args=[project.pk])).text


def test_every_kind_of_link_leads_to_a_page_or_a_file(owner_client, project, small):
    small.study()
    small.judge(0), small.judge(1), small.scorer()
    waiting, kinds = [url(project, "leaderboard")], set()
    while waiting:
        address = waiting.pop()
        parts = urlsplit(address)
        kind = parts.path, tuple(sorted(set(re.findall(r"(\w+)=", parts.query))))
        if kind in kinds or "/results/" not in address or parts.path.endswith((".svg", ".pdf")):
            continue
        kinds.add(kind)
        response = owner_client.get(address)
        assert response.status_code == 200, address
        if parts.path.endswith("/") and sum(path == parts.path for path, _ in kinds) < 3:
            waiting += urls_in(response, "href")
    assert {url(project, item) for item in ITEMS} <= {path for path, _ in kinds}


def test_a_page_shows_the_figures_of_its_own_numbers_after_a_change(owner_client, project, small):
    study = small.study()
    image = urls_in(owner_client.get(url(project, "leaderboard")), "src")[0]
    study.delete()
    drawn = ElementTree.fromstring(owner_client.get(image).content)
    assert {model.name for model in small.models} <= set(drawn.itertext())


@pytest.mark.parametrize(
    ("item", "query", "message"),
    [
        ("leaderboard", "study=nope", "no study named"),
        ("leaderboard", "study=experts&judge=judge-01", "not both"),
        ("leaderboard", "tag=S", "No task has the tag"),
        ("leaderboard", "type=audio", "Unknown task type"),
        ("pairs", "page=x", "must be a number"),
        ("pairs", "page=0", "no page 0"),
        ("ensembles", "budget=nan", "budget must be"),
        ("head-to-head", "model=model-01&against=model-01", "two different"),
    ],
)
def test_a_mistake_in_the_options_is_named(owner_client, project, small, item, query, message):
    small.study(limit=3)
    page = owner_client.get(f"{url(project, item)}?{query}")
    assert page.status_code == 400
    assert message in page.text


def test_the_api_gives_what_the_page_does(project, small, api, ask):
    small.study(limit=12)
    address = f"/api/v1/projects/{project.pk}/results/leaderboard"
    assert api.get(address, {"tag": ["D=0", "D=1"]}).json() == ask("leaderboard", tag=["D=0", "D=1"])
    assert api.get(f"{address}/models.csv", headers={"Accept": "text/csv"}).text.startswith(
        "group,rank,model,"
    )
    assert api.get(f"{address}/models.svg").status_code == 404
    assert "no study named" in api.get(address, {"study": "none"}).json()["detail"]


def test_results_are_closed_to_outsiders(client, project, small):
    small.study(limit=3)
    addresses = [url(project, "leaderboard"), reverse("reports:json", args=[project.pk, "leaderboard"])]
    addresses += [reverse("reports:file", args=[project.pk, "leaderboard", "models", "csv"])]
    assert {client.get(address).status_code for address in addresses} == {302}
    stranger = User.objects.create_user("stranger")
    create_project("theirs", stranger)
    client.force_login(stranger)
    assert {client.get(address).status_code for address in addresses} == {404}
