from urllib.parse import urlsplit

from django.test import Client
from django.urls import reverse

from accounts.models import Role, User
from catalog.editing import rename


def test_a_published_leaderboard_is_frozen_public_and_can_be_withdrawn(project, small, api):
    small.study()
    address = f"/api/v1/projects/{project.pk}/publications"
    made = api.post(address, {"title": "<i>Spring</i>", "options": {"type": "t2v"}}).json()
    visitor, link = Client(), urlsplit(made["link"]).path

    def everything():
        names = ("", "leaderboard.json", "intervals.svg", "win-rates.svg")
        return [visitor.get(link + name).text for name in names]

    before = everything()
    assert all("model-00" in text for text in before)
    assert "&lt;i&gt;Spring" in before[0]
    assert "Simulated" in before[0]
    for private in ("expert-1", "task-00", "grey wall", "/projects/"):
        assert not any(private in text for text in before)
    assert visitor.get(f"{link}tasks.svg").status_code == 404
    rename(small.models[0], "renamed")
    assert everything() == before
    assert api.delete(f"{address}/{made['id']}").status_code == 204
    assert visitor.get(link).status_code == 404


def test_only_an_owner_publishes_or_withdraws(project, small, cli, client):
    small.study(limit=6)
    link = cli("publish", "trial", "--title", "Board", "--format", "json").json()["link"]
    researcher = User.objects.create_user("researcher")
    project.memberships.create(user=researcher, role=Role.RESEARCHER)
    client.force_login(researcher)
    assert urlsplit(link).path in client.get(reverse("reports:share", args=[project.pk])).text
    withdraw = reverse("reports:withdraw", args=[project.pk, project.publications.get().pk])
    for address in (reverse("reports:publish", args=[project.pk]), withdraw):
        assert client.post(address, {"title": "Mine"}).status_code == 403
    assert project.publications.count() == 1
