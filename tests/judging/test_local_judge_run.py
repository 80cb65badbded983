import pytest

from judging.finding import find_judge
from judging.models import Attempt
from judging.results import judge_verdicts


@pytest.mark.slow
def test_a_real_model_judges_real_clips_through_the_commands(cli, project, public_data):
    pytest.importorskip("transformers")
    fetv, model = public_data / "fetv", "local:HuggingFaceTB/SmolVLM2-256M-Video-Instruct"
    cli(
        "import", "clips", "trial", fetv / "clips", "--prompts", fetv / "prompts.csv", "--format", "json"
    ).json()
    cli(
        "judge", "add", "smol", "--model", model, "--frames", 1, "--frame-size", 256, "--format", "json"
    ).json()
    two = [word for each in project.video_models.all()[:2] for word in ("--model", each.name)]
    command = ("judge", "run", "trial", "--judge", "smol", "--first-tasks", 1, *two, "--format", "json")
    ran = cli(*command).json()
    assert (ran["state"], ran["answered"], ran["spent"]) == ("finished", 2, 0)
    assert "unanswered" not in judge_verdicts(project, find_judge(project, "smol"))["winner"]
    assert cli(*command).json()["state"] == "finished"
    assert Attempt.objects.filter(input_tokens__gt=200).count() == 2
