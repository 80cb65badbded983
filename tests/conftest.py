import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of real public clips and votes, which is not part of the project."""
    if not (folder := os.environ.get("VIDJURY_TEST_DATA")):
        pytest.skip("VIDJURY_TEST_DATA does not name the folder of public test data")
    return Path(folder).resolve()
