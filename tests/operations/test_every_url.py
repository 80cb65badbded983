"""Walks every URL, with every method, as every role. A new URL is refused to all until it is listed here."""

import re

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.db import transaction
from django.urls import get_resolver
from rest_framework.test import APIClient

from accounts.models import User
from accounts.projects import create_project
from accounts.tokens import create_token
from tests.support.everything import furnish

ROUTES = [route for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns)]
PARAMETER = re.compile(r"<\w+:(\w+)>")
WORDS = {"item": "leaderboard", "name": "models", "format": "csv", "suffix": "csv", "digest": "0"}
WORDS |= {"which": "first", "gives": "verdicts", "number": 0, "secret": "spent", "recipe": "rubrics"}

# Public, or opened by a key in the path.
OPEN = re.compile(r"healthz|login/|api/v1/openapi.json|(welcome|vote|join|public)/.*")
ANNOTATORS = re.compile(r"api/v1/(next|votes|undo|media/.*)")
OWNERS_ONLY = re.compile(
    r"POST .*(/settings/(rename|delete|hide|invitations|members)|/publications).*"
    r"|POST .*/(tasks|models|studies)/<\w+:\w+>/delete/?"
    r"|(PUT|DELETE) api/v1/projects/<int:project_id>(/members/.*)?"
    r"|POST (api/v1/)?projects/<int:project_id>/(invitations|merge)"
    r"|DELETE api/.*/(tasks|models|studies|publications)/<\w+:\w+>"
)


class Visitor:
    def __init__(self, user=None, token=None):
        token = token or (user and create_token(user, "walk")[1])
        self.client = APIClient(headers={"Authorization": f"Bearer {token}"} if token else {})
        self.user = user

    def walk(self, values, routes=ROUTES):
        """Each request's status, by method and route. Nothing that it changes is kept."""
        if self.user:
            self.client.force_login(self.user)
        session, statuses = self.client.cookies.copy(), {}
        for route in routes:
            known = WORDS | values | ({"key": values["public_key"]} if route.startswith("public") else {})
            path = "/" + PARAMETER.sub(lambda found, known=known: str(known[found[1]]), route)
            for method in ("GET", "POST", *("PUT", "PATCH", "DELETE") * route.startswith("api/")):
                self.client.cookies = type(session)(session)
                with transaction.atomic():
                    reply = self.client.generic(method, path)
                    transaction.set_rollback(True)
                assert reply.status_code < 500, (method, route)
                to_login = reply.get("Location", "").startswith("/login/?next=")
                statuses[f"{method} {route}"] = 401 if to_login else reply.status_code
        return statuses


def unexpected(statuses, *allowed, unless=()):
    return {
        request: status
        for request, status in statuses.items()
        if status not in allowed and not any(rule.fullmatch(request.partition(" ")[2]) for rule in unless)
    }


@pytest.fixture
def values(project, owner):
    return furnish(project, owner)


def test_strangers_and_annotators_reach_nothing_else(values):
    assert not unexpected(Visitor().walk(values), 401, unless=[OPEN])
    annotator = Visitor(token=values["key"])
    annotator.client.get(f"/vote/{values['key']}/")
    assert not unexpected(annotator.walk(values), 401, unless=[OPEN, ANNOTATORS])


def test_a_wrong_key_opens_nothing(values):
    keyed = [route for route in ROUTES if re.search(r"key>|secret>", route)]
    wrong = values | {name: values[name][:-1] + "_" for name in ("key", "open_key", "public_key")}
    assert not unexpected(Visitor().walk(wrong, keyed), 401, 403, 404, 405)


def test_the_owner_of_another_project_reaches_nothing_in_this_one(values):
    outsider = User.objects.create_user("outsider")
    own = create_project("other", outsider)
    with_ids = [route for route in ROUTES if "_id>" in route]
    assert not unexpected(Visitor(outsider).walk(values, with_ids), 404, 405)

    # Nor through their own project's address. Judges belong to the server, and their calls to a project.
    theirs = [r for r in with_ids if set(re.findall(r"(\w+)_id>", r)) - {"project", "judge"}]
    assert not unexpected(Visitor(outsider).walk(values | {"project_id": own.pk}, theirs), 404, 405)


def test_members_reach_what_their_role_allows(values, owner, project):
    routes = [route for route in ROUTES if "project_id" in route]
    as_owner = Visitor(owner).walk(values, routes)
    # The names of charts and of the planner's tables are made up here.
    missing = [request for request, status in as_owner.items() if status == 404]
    assert not [request for request in missing if not re.search("digest|planner/<", request)]
    as_researcher = Visitor(project.memberships.get(role="researcher").user).walk(values, routes)
    for request, status in as_researcher.items():
        if as_owner[request] != 405:
            assert status == (403 if OWNERS_ONLY.fullmatch(request) else as_owner[request]), request
