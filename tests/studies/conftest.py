import pytest

from annotation.studies import create_study
from tests.support.catalog import fill_project
from tests.support.studies import Voter


@pytest.fixture
def make_study(project):
    def make(models=4, tasks=2, samples=1, type="t2v", **settings):
        make.filled = fill_project(project, models, tasks, samples=samples, type=type)
        return create_study(project, "main", **{"min_watch": 0, "seed": 1, **settings})

    return make


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture
def voter(study):
    return Voter(study)
