from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db.models import F
from django.test import Client

from accounts.models import Invitation, LoginAttempt, User

PASSWORD = "seven plain words"


@pytest.fixture
def user(db):
    return User.objects.create_user("researcher-1", password=PASSWORD)


def sign_in(username, password, address="127.0.0.1"):
    return Client().post("/login/", {"username": username, "password": password}, REMOTE_ADDR=address)


def test_guessing_one_password_is_throttled_until_the_window_passes(user):
    assert {sign_in(user.username, "guess", f"127.0.0.{n}").status_code for n in range(10)} == {200}
    refused = sign_in(user.username, PASSWORD)
    assert refused.status_code == 429
    assert "Too many attempts" in refused.text
    LoginAttempt.objects.update(created=F("created") - timedelta(minutes=16))
    assert sign_in(user.username, PASSWORD).status_code == 302


def test_guessing_across_names_is_throttled_for_that_address_only(user):
    for number in range(50):
        sign_in(f"name-{number}", "guess", "127.0.0.2")
    assert sign_in(user.username, PASSWORD, "127.0.0.2").status_code == 429
    assert sign_in(user.username, PASSWORD, "127.0.0.3").status_code == 302


def test_right_passwords_are_never_throttled(user):
    assert {sign_in(user.username, PASSWORD).status_code for _ in range(12)} == {302}


def test_a_sign_in_link_sets_a_new_password_and_then_stops_working(user, cli, client):
    path = urlsplit(cli("sign-in", user.username, "--format", "json").json()["link"]).path
    client.get(path)
    client.post("/account/password/", dict.fromkeys(["new_password1", "new_password2"], "other plain words"))
    assert sign_in(user.username, "other plain words").status_code == 302
    assert Client().get(path).status_code == 404


def test_a_sign_in_link_expires(user, cli, client):
    path = urlsplit(cli("sign-in", user.username).stdout.strip()).path
    Invitation.objects.update(expires=F("expires") - timedelta(minutes=61))
    assert client.get(path).status_code == 404


def test_changing_a_password_needs_the_old_one(user, client):
    client.force_login(user)
    client.post("/account/password/", dict.fromkeys(["new_password1", "new_password2"], "other plain words"))
    assert sign_in(user.username, PASSWORD).status_code == 302
