import pytest

from judging.models import Judge
from tests.support.catalog import fill_project


@pytest.fixture
def added(cli, project, server):
    fill_project(project, models=3, tasks=2)
    return cli("judge", "add", "gpt", "--model", "openai:gpt-4o", "--base-url", server.base_url())


def test_a_paid_run_with_no_terminal_needs_yes(cli, added, server):
    refused = cli("judge", "run", "trial", "--judge", "gpt")
    assert (refused.returncode, server.calls) == (1, [])
    assert "--yes" in refused.stderr
    planned = cli("judge", "plan", "trial", "--judge", "GPT", "--first-tasks", 1, "--format", "json").json()
    assert (planned["calls"], planned["cost"] > 0, server.calls) == (6, True, [])
    ran = cli("judge", "run", "trial", "--judge", "gpt", "--yes", "--format", "json").json()
    assert (ran["state"], ran["answered"], ran["judges"][0]["confident"]) == ("finished", 12, 1)


def test_the_baseline_needs_no_key_and_no_yes(cli, project):
    fill_project(project, models=2, tasks=1)
    assert "baseline" in cli("judge", "add", "pixels", "--model", "baseline:pixels").stdout
    assert "2 calls answered" in cli("judge", "run", "trial", "--judge", "pixels").stdout


def test_a_bad_key_fails_the_command_and_is_never_shown(cli, added, server, monkeypatch):
    monkeypatch.setenv("VIDJURY_ENDPOINT_TEST_URL", server.base_url())
    monkeypatch.setenv("VIDJURY_ENDPOINT_TEST_KEY", "sk-wrong-key")
    server.key = "sk-right-key"
    for verb in (("run", "--yes"), ("test",)):
        failed = cli("judge", *verb, "trial", "--judge", "gpt")
        assert failed.returncode == 1
        assert "key" in failed.stderr.splitlines()[-1]
        assert "sk-wrong-key" not in failed.stdout + failed.stderr


def test_a_prompt_is_printed_edited_and_kept_as_a_version(cli, added, server, tmp_path):
    cli(
        "judge",
        "run",
        "trial",
        "--judge",
        "gpt",
        "--yes",
        "--task",
        "task-000",
        "--model",
        "model-00",
        "--model",
        "model-01",
    )
    text = cli("judge", "prompt", "gpt").stdout
    (file := tmp_path / "prompt.txt").write_text(text, "utf-8-sig", newline="\r\n")
    assert cli("judge", "edit", "gpt", "--instructions", file, "--format", "json").json()["name"] == "gpt"
    file.write_text(text + "Mind the hands.")
    assert cli("judge", "edit", "gpt", "--instructions", file, "--format", "json").json()["name"] == "gpt v2"
    shown = cli("judge", "test", "trial", "--judge", "gpt v2").stdout
    assert ("Mind the hands." in shown, "Reply: better" in shown, len(server.calls)) == (True, True, 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("add", "x"), "needs a model"),
        (("add", "x", "--model", "gpt-4o"), "PROVIDER:MODEL"),
        (("add", "x", "--model", "openai:a", "--frames", 0), "Frames must lie"),
        (("add", "x", "--model", "anthropic:a", "--frames", 60), "fewer frames"),
        (("add", "x", "--model", "openai:a", "--price-input", 1), "both the input and the output"),
        (("add", "x", "--model", "openai:a", "--mode", "loud"), "The mode is one of"),
        (("run", "trial", "--judge", "nobody"), "The judges are: gpt"),
        (("run", "empty", "--judge", "gpt"), "no clips"),
        (("run", "trial", "--judge", "gpt", "--budget", "nan"), "A budget is"),
        (("run", "trial", "--judge", "gpt", "--concurrency", 0), "Concurrency"),
        (("plan", "trial", "--judge", "gpt", "--model", "model-00"), "nothing to compare"),
        (("plan", "trial", "--judge", "gpt", "--task", "nope"), "no task named 'nope'"),
        (("cancel", "trial", 7), "no run 7"),
        (("delete", "gpt"), "type the name"),
    ],
)
def test_a_refusal_names_its_cause(cli, added, arguments, cause):
    refused = cli("judge", *arguments)
    assert (refused.returncode, Judge.objects.count()) == (1, 1)
    assert cause in refused.stderr
