import json
from contextlib import suppress
from subprocess import TimeoutExpired
from urllib.request import Request, urlopen

import pytest

from tests.support.catalog import draw_video


@pytest.mark.slow
def test_votes_go_on_through_an_import(site, tmp_path):
    for name, tasks in (("first", range(40)), ("more", range(40, 100))):
        for task in tasks:
            for model in range(5):
                variant = 0 if name == "first" else task
                draw_video(tmp_path / f"{name}/model-{model}/task-{task}.mp4", model / 5, variant, frames=2)
    site.run("import", "clips", "p", tmp_path / "first")
    site.run("study", "create", "p", "s", "--protocol", "all-pairs", "--min-watch", 0)
    headers = {"Authorization": f"Bearer {site.json('study', 'invite', 'p', 's', 'expert-1')['token']}"}
    site.serve()

    def call(path, body=None):
        data = body and json.dumps(body).encode()
        with urlopen(
            Request(f"{site.url}/api/v1/{path}", data, headers | {"Content-Type": "application/json"})
        ) as answer:
            return json.load(answer)

    pair, votes = call("next"), 0
    importing = site.start("import", "clips", "p", tmp_path / "more")
    while importing.poll() is None and "assignment" in pair:
        pair, votes = call("votes", {"assignment": pair["assignment"], "choice": "left"}), votes + 1
        with suppress(TimeoutExpired):
            importing.wait(0.05)
    assert "300 added" in importing.communicate()[0]
    assert len(site.run("export", "votes", "p", "--study", "s").stdout.splitlines()) - 1 == votes > 0
