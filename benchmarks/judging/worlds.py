"""Simulated projects to run judges on. Import this after Django has started."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from accounts.projects import open_project
from catalog.briefs import save_task
from catalog.clips import add_clip, open_model
from judging.designs import Scope, run_spec
from judging.judges import add_judge
from judging.questions import Questions
from tests.support.catalog import encode, fill_project

MODELS = 20


def draw_large(name: str, tasks: int, folder: Path) -> None:
    """Every clip is different, 720p, and textured so that a frame is about 100 KB as JPEG."""
    project, random = open_project(name), np.random.default_rng(0)
    for number in range(tasks):
        task = save_task(project, f"task-{number}", prompt=f"A field of coloured cloud drifts, take {number}")
        for model in range(MODELS):
            cloud = Image.fromarray(random.integers(70, 186, (52, 98, 3), np.uint8))
            wide = np.asarray(cloud.resize((1344, 720), Image.Resampling.BILINEAR))
            pictures = [np.ascontiguousarray(wide[:, 8 * step : 8 * step + 1280]) for step in range(8)]
            path = encode(folder / "clip.mp4", pictures, options={"preset": "ultrafast"})
            add_clip(task, open_model(project, f"model-{model}"), path)


def fill_small(name: str, tasks: int) -> None:
    """Tiny clips, whose rows list 5 s of frames as a real clip's would."""
    fill_project(open_project(name), MODELS, tasks, frames=120, size=(96, 64))


def write_requests(name: str, folder: Path) -> Path:
    """The first task's requests, with the pictures as files, for the peer."""
    judge = add_judge("template", model="openai:sink", base_url="http://127.0.0.1")
    questions, requests = Questions(judge), []
    lineups = run_spec(open_project(name), [judge], Scope())["lineups"][judge.sampling]
    for request in map(questions.request, next(questions.by_lineup(lineups))):
        for picture in request.media:
            if not (path := folder / picture.digest).exists():
                path.write_bytes(picture.load())
        parts = [(k, str(folder / v) if k == "image" else v) for k, v in request.identity()["parts"]]
        requests.append({"system": request.system, "parts": parts})
    (path := folder / "requests.json").write_text(json.dumps(requests))
    return path
