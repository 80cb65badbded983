import pytest

from accounts.errors import UserError
from judging.providers import Endpoint, Fatal
from judging.providers.endpoint import SERVICES
from judging.providers.keys import key_for
from tests.providers.helpers import ask

KEY = "made-up-key-0123456789"


def bind(monkeypatch, address, key=KEY):
    monkeypatch.setenv("VIDJURY_ENDPOINT_LAB_URL", address)
    monkeypatch.setenv("VIDJURY_ENDPOINT_LAB_KEY", key)


def test_a_base_url_gets_none_of_the_services_keys(server, endpoint, monkeypatch):
    for service in SERVICES.values():
        for variable in service.key_variables:
            monkeypatch.setenv(variable, KEY)
    bind(monkeypatch, f"{endpoint.base_url}/other")
    assert ask(endpoint).text == "better"
    assert server.keys_seen == {""}


def test_a_key_bound_to_the_address_is_sent(server, endpoint, monkeypatch):
    server.key = KEY
    bind(monkeypatch, f"{endpoint.base_url}/", f"{KEY}\n")
    assert ask(endpoint).text == "better"


def test_a_proxy_in_the_services_own_variable_gets_its_key_and_the_service_does_not(server, monkeypatch):
    server.key = KEY
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url())
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert ask(Endpoint.parse("openai:gpt-4o")).text == "better"
    with pytest.raises(Fatal, match="only to the address in OPENAI_BASE_URL"):
        key_for(Endpoint("openai", "gpt-4o"))


@pytest.mark.parametrize("provider", SERVICES)
def test_a_hosted_service_needs_its_own_key(provider, monkeypatch):
    variable = SERVICES[provider].key_variables[0]
    with pytest.raises(Fatal, match=f"set {variable}"):
        key_for(Endpoint(provider, "model"))
    monkeypatch.setenv(variable, KEY)
    assert key_for(Endpoint(provider, "model")) == KEY


def test_a_key_that_the_server_repeats_is_not_kept(server, endpoint, monkeypatch):
    bind(monkeypatch, endpoint.base_url)
    server.decide = lambda call: f"Your key is {KEY}"
    assert KEY not in repr(ask(endpoint))
    server.key = "another"
    with pytest.raises(Fatal) as caught:
        ask(endpoint)
    assert "[key]" in caught.value.raw
    assert KEY not in f"{caught.value} {caught.value.raw}"


def test_a_badly_pasted_key_is_named_but_not_shown(server, monkeypatch):
    bind(monkeypatch, server.base_url(), f"“{KEY}”")
    with pytest.raises(Fatal, match="VIDJURY_ENDPOINT_LAB_KEY") as caught:
        ask(server.endpoint())
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("url", [f"http://me:{KEY}@localhost/v1", f"http://localhost/v1?key={KEY}"])
def test_a_key_cannot_be_stored_in_a_base_url(url):
    with pytest.raises(UserError, match="no password or query") as caught:
        Endpoint.parse("openai:model", url)
    assert KEY not in str(caught.value)
