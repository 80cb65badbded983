"""A scripted LMM that looks at what it is sent, and footage whose events are known."""

import json
import random
from itertools import pairwise

import av
import numpy as np

from curation.runs import make_order, make_plan, start
from judging.ledger.runs import Terms
from judging.ledger.session import drive
from tests.support.catalog import quality_of

SECRET = "the marble sinks to the very bottom"
WORDS = [f"{colour}{thing}" for colour in ("red", "blue", "gold", "grey") for thing in range(60)]
OPENINGS = {
    "You devise": "write",
    "Rate what": "label",
    "Expand this": "enrich",
    "A video generator": "giveaway",
    "Turn this": "rubrics",
    "Decide whether": "safety",
    "These numbered frames were": "mine",
    "These numbered frames cover": "refine",
    "Write the prompt": "describe",
    "Score how": "solver",
    "These numbered videos": "best",
}


def step_of(call):
    return next((step for opening, step in OPENINGS.items() if call.system.startswith(opening)), "judge")


def facts_of(call):
    return json.loads(call.parts[0])


def _moves(call):
    """For each frame but the last, whether the next one differs from it."""
    pixels = [image.pixels.astype(int) for image in call.images]
    return [np.abs(after - before).max() > 60 for before, after in pairwise(pixels)]


def _spans(call):
    edges = np.flatnonzero(np.diff([0, *map(int, _moves(call)), 0])).tolist()
    return [{"first": first, "last": last} for first, last in zip(edges[::2], edges[1::2], strict=True)]


def _quality(images):
    return float(np.median([quality_of(image.data) for image in images]))


def answer(call):
    step = step_of(call)
    if step == "judge":
        first, second = map(_quality, call.videos())
        return "similar" if abs(first - second) < 0.1 else "better" if first > second else "worse"
    facts = facts_of(call)
    if step in ("write", "describe"):
        words = random.Random(facts.get("task") or call.images[0].data).sample(WORDS, 8)
        prompt = f"{facts.get('theme', 'A scene')}: {' '.join(words)}"
        reply = {"prompt": prompt, "outcome": SECRET if facts["reasoning"] else ""}
    elif step == "best":
        frames = len(call.images) // sum(part.startswith("Video ") for part in call.text.split("\n"))
        shown = call.images[len(call.images) % frames :]
        videos = [_quality(shown[at : at + frames]) for at in range(0, len(shown), frames)]
        reply = {"reason": "It is the brightest.", "best": int(np.argmax(videos)) + 1}
    else:
        reply = {
            "label": lambda: {"S": 0 if "easy" in facts["prompt"] else 2, "D": 1, "K": 0},
            "enrich": lambda: {"prompt": f"{facts['prompt']}, three of each"},
            "giveaway": lambda: {"reason": "Read closely.", "gives_away": "ends up" in facts["prompt"]},
            "rubrics": lambda: {"criteria": [f"It shows {facts['prompt']}"], "outcome": "it topples"},
            "safety": lambda: {"reason": "Looked for logos.", "fit": "logo" not in facts["prompt"]},
            "mine": lambda: {"segments": _spans(call)},
            "refine": lambda: {"first": _spans(call)[0]["first"], "last": _spans(call)[-1]["last"]},
            "solver": lambda: {"reason": "By its light.", "score": round(1 + 4 * _quality(call.images[-6:]))},
        }[step]()
    return f"```json\n{json.dumps(reply)}\n```"


def overriding(step, when, reply):
    """The scripted LMM, with another reply to some calls."""
    return lambda call: reply if step_of(call) == step and when in call.text else answer(call)


def draw_source(path, seconds, events, *, rate=5, size=(160, 96), returning=()):
    """A still shot. A block crosses it in each event, and goes out and back in a returning one."""
    width, height = size
    backdrop = np.tile(np.linspace(20, 90, height).astype(np.uint8)[:, None, None], (1, width, 3))
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", rate, {"preset": "ultrafast", "g": "50"})
        stream.width, stream.height = size
        for number in range(seconds * rate + 1):
            done = sum(np.clip((number / rate - start) / (end - start), 0, 1) for start, end in events)
            away = sum(np.interp(number / rate, [a, a + 0.3 * (b - a), b], [0, 1, 0]) for a, b in returning)
            left = round(0.75 * width * abs(1 - abs(done % 2 - 1) - away))
            picture = backdrop.copy()
            picture[height // 4 : -height // 4, left : left + width // 4] = (250, 230, 200)
            output.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        output.mux(stream.encode())
    return path


def plan_for(project, recipe, terms=None, **options):
    return make_plan(make_order(project, recipe, **{"lmm": "writer"} | options), terms or Terms())


def run(project, recipe, terms=None, **options):
    return drive(start(plan_for(project, recipe, terms, **options)))


def standings(project):
    return dict(project.candidates.values_list("name", "standing"))
