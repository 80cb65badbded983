import pytest

from annotation.studies import create_study
from tests.support.catalog import fill_project


@pytest.fixture
def make_study(project):
    def make(models=6, tasks=8, samples=1, **settings):
        make.filled = fill_project(project, models, tasks, samples=samples)
        return create_study(project, "main", protocol="efficient", min_watch=0, seed=1, **settings)

    return make
