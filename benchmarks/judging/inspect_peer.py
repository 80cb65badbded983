"""Sends VidJury's requests with Inspect AI, and logs the results. Run by the peer's own Python."""

import base64
import json
import sys
from functools import cache
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ContentImage, ContentText
from inspect_ai.solver import generate


@cache
def picture(path: str) -> ContentImage:
    return ContentImage(image=f"data:image/jpeg;base64,{base64.b64encode(Path(path).read_bytes()).decode()}")


def sample(request: dict) -> Sample:
    content = [
        picture(value) if kind == "image" else ContentText(text=value) for kind, value in request["parts"]
    ]
    return Sample([ChatMessageSystem(content=request["system"]), ChatMessageUser(content=content)])


if __name__ == "__main__":
    requests, url, logs = sys.argv[1:]
    (log,) = eval(
        Task([sample(request) for request in json.loads(Path(requests).read_text())], solver=generate()),
        model="openai-api/sink/sink",
        model_base_url=url,
        model_args={"api_key": "none"},
        max_connections=64,
        max_tokens=16,
        log_dir=logs,
        log_images=False,  # VidJury stores no pictures with a call either.
        log_realtime=False,
        display="none",
    )
    assert log.status == "success", log.error
