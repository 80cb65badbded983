import json
import sys

import pytest

from accounts.errors import UserError
from catalog.briefs import save_task
from catalog.models import Clip
from curation.funnel import failed_generations
from curation.generation.registry import find_generators
from tests.curation.helpers import run
from tests.support.catalog import draw_video

SCRIPT = """
import argparse, json, os, shutil, sys, time
parser = argparse.ArgumentParser(fromfile_prefix_chars="@")
for name in ("prompt", "--again", "--size", "--out"):
    parser.add_argument(name)
given = parser.parse_args()
with open(sys.argv[0] + ".log", "a") as log:
    print(json.dumps({**vars(given), "key": os.environ.get("FAL_KEY")}), file=log)
if "crash" in given.prompt:
    sys.exit("CUDA is out of memory")
time.sleep(600 * ("hang" in given.prompt))
shutil.copy(sys.argv[0] + ".mp4", given.out)
"""


@pytest.fixture
def script(tmp_path, generators):
    (path := tmp_path / "my model.py").write_text(SCRIPT)
    draw_video(tmp_path / "my model.py.mp4")
    command = [sys.executable, "-S", str(path), "{prompt}", "--again={prompt}", "--size={width}x{height}"]
    command += ["--out", "{output}"]
    generators.write_text(
        f'[ours]\nservice = "command"\nresolutions = ["480p"]\ncommand = {json.dumps(command)}\n'
    )
    return tmp_path / "my model.py.log"


def test_a_prompt_is_one_argument_and_never_an_option(project, script, monkeypatch):
    monkeypatch.setenv("FAL_KEY", "a-secret-key")
    prompts = ["--help", "@notes", "-x 'a' \"b\"; echo $HOME\n{output} `id`"]
    for number, prompt in enumerate([*prompts, "crash"]):
        save_task(project, str(number), prompt=prompt)
    finished = run(project, "generate", models=["OURS"], samples=1, aspect_ratios=["16:9"])
    seen = [json.loads(line) for line in script.read_text().splitlines()][:3]
    assert [each["prompt"].strip() for each in seen] == [each["again"] for each in seen] == prompts
    assert {(each["size"], each["key"]) for each in seen} == {("854x480", None)}
    assert (Clip.objects.filter(model__name="ours").count(), finished.spent) == (3, 0)
    assert "status 1. CUDA is out of memory" in failed_generations(project).get().failure


def test_a_command_that_hangs_is_ended(project, script, generators):
    generators.write_text(generators.read_text() + "timeout = 0.2\n")
    save_task(project, "a", prompt="hang")
    run(project, "generate", models=["ours"], samples=1)
    assert "more than 0.2 s" in failed_generations(project).get().failure


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('service = "command"\ncommand = "gen {prompt} {output}"', "command: Input should be a valid list"),
        ('service = "command"\ncommand = ["sh", "-c", "gen {prompt} {output}"]', "an argument of its own"),
        ('service = "command"\ncommand = ["{prompt}", "{output}"]', "an argument of its own"),
        (
            'service = "command"\ncommand = ["gen", "{prompt}", "{rubric}", "{output}"]',
            "no placeholder {rubric}",
        ),
        ('service = "command"\ncommand = ["gen", "{prompt}"]', "needs the placeholder {output}"),
        ('service = "fal"\nendpoints.kft = "a/b"\ninput.prompt = "{prompt}"', "placeholder {first_frame}"),
        ('service = "fal"\nendpoints = {}\ninput = {}\ndurations = ["long"]', "not 'long'"),
        ('service = "other"', "must be one of"),
        ("service = ", "line 2"),
    ],
)
def test_a_faulty_entry_is_refused_by_name(generators, table, message):
    generators.write_text(f"[ours]\n{table}\n")
    with pytest.raises(UserError, match=r"generators\.toml") as refused:
        find_generators(["ours"])
    assert message in str(refused.value)
