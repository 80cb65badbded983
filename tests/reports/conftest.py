import pytest

from reports.data import ProjectData
from reports.formats.data import document_json
from reports.items import ITEMS
from reports.options import Options
from reports.results import result
from tests.support.results import Scene


@pytest.fixture
def scene(project):
    return Scene(project, models=8, tasks=10, annotators=2, judges=3)


@pytest.fixture
def small(project):
    return Scene(project, models=4, tasks=5, annotators=2, judges=2)


@pytest.fixture
def ask(project):
    """A result as JSON, as a fresh request would get it."""
    return lambda item, **options: document_json(
        result(ProjectData(project), ITEMS[item], Options.of(options))
    )
