from rest_framework.test import APIClient

from accounts.models import Token


def test_a_token_is_shown_once_and_works_until_revoked(api, project):
    made = api.post("/api/v1/tokens", {"name": "notebook"}).data
    notebook = APIClient(headers={"Authorization": f"Bearer {made['secret']}"})
    assert [item["name"] for item in notebook.get("/api/v1/projects").data["results"]] == ["trial"]
    assert made["secret"] not in api.get("/api/v1/tokens").text + str(Token.objects.values())
    api.delete(f"/api/v1/tokens/{made['id']}")
    assert notebook.get("/api/v1/projects").status_code == 401


def test_the_account_page_makes_and_revokes_a_token(owner_client):
    secret = owner_client.post("/account/", {"name": "notebook"}).context["secret"]
    notebook = APIClient(headers={"Authorization": f"Bearer {secret}"})
    assert notebook.get("/api/v1/projects").status_code == 200
    owner_client.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert notebook.get("/api/v1/projects").status_code == 401


def test_lists_are_paged(api):
    for number in range(3):
        api.post("/api/v1/projects", {"name": f"project-{number}"})
    first = api.get("/api/v1/projects?page_size=2").data
    assert (first["count"], len(first["results"])) == (3, 2)
    assert [item["name"] for item in api.get(first["next"]).data["results"]] == ["project-2"]
