from urllib.parse import urlsplit

from django.test import Client

from accounts.models import User


def invitation(api, project, role):
    return urlsplit(api.post(f"/api/v1/projects/{project.pk}/invitations", {"role": role}).data["link"]).path


def sign_up(path, username):
    client = Client()
    passwords = dict.fromkeys(["password1", "password2"], "seven plain words")
    return client, client.post(path, {"username": username, **passwords})


def test_an_invitation_makes_one_researcher_who_cannot_manage_the_project(api, project):
    path = invitation(api, project, "researcher")
    client, _ = sign_up(path, "researcher-1")
    assert client.get(f"/projects/{project.pk}/settings/").status_code == 200
    assert client.post(f"/projects/{project.pk}/settings/delete/", {"confirm": "trial"}).status_code == 403
    assert not User.objects.get(username="researcher-1").is_superuser
    assert sign_up(path, "researcher-2")[1].status_code == 404


def test_someone_with_an_account_joins_with_it(api, project, client):
    client.force_login(User.objects.create_user("researcher-1"))
    client.post(invitation(api, project, "owner"))
    assert project.memberships.get(user__username="researcher-1").role == "owner"


def test_a_revoked_invitation_admits_no_one(api, project, owner_client):
    path = invitation(api, project, "researcher")
    owner_client.post(f"/projects/{project.pk}/settings/invitations/{project.invitations.get().pk}/revoke/")
    assert sign_up(path, "researcher-1")[1].status_code == 404


def test_a_removed_member_loses_the_project(api, project):
    client, _ = sign_up(invitation(api, project, "researcher"), "researcher-1")
    member = api.get(f"/api/v1/projects/{project.pk}/members").data["results"][-1]
    assert api.delete(f"/api/v1/projects/{project.pk}/members/{member['id']}").status_code == 204
    assert client.get(f"/projects/{project.pk}/").status_code == 404


def test_the_last_owner_stays(api, project):
    path = f"/api/v1/projects/{project.pk}/members/{project.memberships.get().pk}"
    assert "needs an owner" in api.put(path, {"role": "researcher"}).data["detail"]
    assert api.delete(path).status_code == 400
