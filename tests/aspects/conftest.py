import pytest

from tests.aspects.helpers import by_aspect
from tests.judging.conftest import short_waits  # noqa: F401
from tests.support.lmm_servers import stand_in


@pytest.fixture
def server():
    with stand_in(decide=by_aspect) as server:
        yield server
