import os

import pytest

from judging.providers.endpoint import SERVICES
from tests.support.lmm_servers import MODELS, stand_in


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    names = [
        name for service in SERVICES.values() for name in (service.address_variable, *service.key_variables)
    ]
    for name in names + [name for name in os.environ if name.startswith("VIDJURY_ENDPOINT_")]:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def server():
    with stand_in() as running:
        yield running


@pytest.fixture(params=MODELS)
def endpoint(request, server):
    return server.endpoint(request.param)
