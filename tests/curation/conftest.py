import pytest
from django.core.cache import cache

from curation.generation import hosted
from judging.judges import add_judge
from judging.ledger import health
from tests.curation.helpers import answer
from tests.support.lmm_servers import stand_in
from tests.support.video_servers import FAL_MODEL, video_stand_in


@pytest.fixture
def lmm(db):
    """The scripted LMM, known as the judge `writer`."""
    with stand_in(decide=answer) as server:
        add_judge("writer", model="openai:gpt-4o", base_url=server.base_url())
        yield server


@pytest.fixture
def generators(settings):
    yield (path := settings.HOME / "generators.toml")
    path.unlink(missing_ok=True)


@pytest.fixture
def studio(monkeypatch, generators):
    cache.clear()
    generators.write_text(FAL_MODEL)
    with video_stand_in() as studio:
        for name, value in studio.environment.items():
            monkeypatch.setenv(name, value)
        yield studio


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(health, "LONGEST_WAIT", 0.02)
    monkeypatch.setattr(hosted, "FIRST_POLL", 0.01)
    monkeypatch.setattr(hosted, "SLOWEST_POLL", 0.02)
