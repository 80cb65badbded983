import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command

from accounts.tokens import create_token
from tests.support.everything import furnish

CONFIG = Path(__file__).parents[2] / "schemathesis.toml"


def test_the_document_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "openapi.yaml")
    assert "/api/v1/votes" in (tmp_path / "openapi.yaml").read_text()


@pytest.mark.slow
def test_schemathesis_finds_no_fault(live, project, owner, tmp_path, monkeypatch):
    """As a project's owner, who cannot give a judge an address, on a server that has no API key."""
    for name in [name for name in os.environ if name.endswith(("_KEY", "_TOKEN"))]:
        monkeypatch.delenv(name)
    values = furnish(project, owner)
    known = "\n".join(f'"path.{name}" = {value}' for name, value in values.items() if name.endswith("_id"))
    as_annotator = f'headers = {{ Authorization = "Bearer {values["key"]}" }}'
    (tmp_path / "schemathesis.toml").write_text(f"""
headers = {{ Authorization = "Bearer {create_token(owner, "fuzzing")[1]}" }}
{CONFIG.read_text()}
[parameters]
"path.number" = 0
{known}
[[operations]]
include-path-regex = "^/api/v1/(next|votes|undo|media)"
{as_annotator}
""")
    options = "--max-examples 5 --seed 1 --phases coverage,fuzzing --request-timeout 120 --no-color"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{live}/api/v1/openapi.json",
        *options.split(),
    ]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
