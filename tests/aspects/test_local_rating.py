import pytest

from judging.judges import add_judge
from judging.models import Attempt
from judging.runs import run_judges
from tests.aspects.helpers import ratings
from tests.support.catalog import fill_project


@pytest.mark.slow
def test_a_real_model_rates_two_aspects_behind_one_reading_of_the_frames(project):
    pytest.importorskip("transformers")
    fill_project(project, models=1, tasks=1)
    model, aspects = "local:HuggingFaceTB/SmolVLM2-256M-Video-Instruct", ["flickering", "tv_alignment"]
    run_judges(project, [judge := add_judge("smol", model=model, mode="yes-no", frames=1, aspects=aspects)])
    assert [0 < score < 1 for score in ratings(project, judge).values()] == [True, True]
    assert sorted(attempt.cached_tokens > 64 for attempt in Attempt.objects.all()) == [False, True]
