import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.keys import key_of
from annotation.people import invite
from annotation.studies import create_study
from tests.support.catalog import fill_project
from tests.support.room import enter

expect.set_options(timeout=60_000)


@pytest.fixture
def seat(project):
    """Makes a study, and gives its one annotator with the `path` of their room."""

    def make(models=4, tasks=1, *, filled=None, **settings):
        filled = filled or fill_project(project, models, tasks)
        annotator = invite(
            create_study(project, "model-00 against the rest", **{"min_watch": 0, **settings}), "expert-1"
        )
        annotator.path, annotator.filled = reverse("room:room", args=[key_of(annotator)]), filled
        return annotator

    return make


@pytest.fixture
def visit(live, new_page):
    return lambda annotator, **options: enter(new_page(base_url=live, **options), annotator.path)


@pytest.fixture
def stored():
    """An annotator's standing votes, in order."""

    def read(annotator):
        rows = annotator.assignments.filter(vote__isnull=False, vote__undo__isnull=True).order_by("position")
        return [row.vote for row in rows]

    return read
