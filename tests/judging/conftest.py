import pytest

from judging.ledger import health
from tests.judging.helpers import by_quality
from tests.support.lmm_servers import stand_in


@pytest.fixture
def server():
    with stand_in(decide=by_quality) as server:
        yield server


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(health, "LONGEST_WAIT", 0.02)
