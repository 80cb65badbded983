"""An import through the browser or the API decodes in a process of its own."""

import sys

import httpx2
import pytest

from tests.support.catalog import video_bytes
from tests.support.site import Site, wait_until

MAKE_OWNER = """
from vidjury.startup import start; start()
from accounts.models import User
from accounts.projects import create_project
from accounts.tokens import create_token
owner = User.objects.create_user("owner")
print(create_project("lab", owner).pk, create_token(owner, "tests")[1])
"""
# Python runs this as it starts, so the decoder of every process dies while the marker exists.
FRAGILE_DECODER = """
import os, resource, av
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
marker, sound = os.path.join(os.path.dirname(__file__), "crash"), av.open
av.open = lambda *given, **named: os.abort() if os.path.exists(marker) else sound(*given, **named)
"""


@pytest.mark.slow
def test_a_decoder_crash_fails_the_import_and_not_the_server(site, tmp_path):
    project, token = (
        Site(site.home, [sys.executable], **site.environment).run("-c", MAKE_OWNER).stdout.split()
    )
    (tmp_path / "sitecustomize.py").write_text(FRAGILE_DECODER)
    (tmp_path / "crash").touch()
    site.environment["PYTHONPATH"] = str(tmp_path)
    site.serve()
    headers = {"Authorization": f"Bearer {token}"}
    with httpx2.Client(base_url=f"{site.url}/api/v1", headers=headers, trust_env=False, timeout=60) as api:
        url = f"projects/{project}/imports"
        url += f"/{api.post(url).json()['id']}"

        def take(step):
            api.post(f"{url}/{step}").raise_for_status()
            wait_until(lambda: api.get(url).json()["stage"] not in ("unpacking", "importing"))
            return api.get(url).json()

        api.post(f"{url}/files", data={"path": "sora/tâche 1.mp4"}, files={"file": video_bytes()})
        take("finish")
        assert "crashed while it decoded sora/tâche 1.mp4. That file" in take("start")["error"]
        (tmp_path / "crash").unlink()
        assert take("start")["outcome"]["added"] == 1
