import asyncio
import json
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from judging.baseline.measures import Measures, measure
from judging.baseline.scores import SCORES
from judging.providers import Image, Rejected, Reply, Request, Stop, Usage

LABEL = "Baseline: measured from the pixels, not by a model. It does not read the prompt."
TIE_WITHIN = 0.02
KEPT_CLIPS = 4_096


class Baseline:
    def __init__(self) -> None:
        # Tasks, so that calls which start together share one measurement. Images compare by digest.
        self._measuring = lru_cache(maxsize=KEPT_CLIPS)(_start_measuring)

    async def complete(self, request: Request) -> Reply:
        if not (score := SCORES.get(request.aspect)):
            raise Rejected(f"The baseline cannot measure {request.aspect} from pixels.")
        if not (videos := _videos(request)):
            raise Rejected("The baseline only measures the frames of videos. Use a model for this.")
        clips = [await asyncio.shield(self._measuring(frames)) for frames in videos]
        scores = [score(clip) for clip in clips]
        choices = request.choices
        if len(scores) == 2:
            text, probabilities = choices[_verdict(scores[0], scores[1], len(choices))], None
        else:
            text = choices[round(scores[0] * (len(choices) - 1))]
            probabilities = (
                {choices[0]: 1 - scores[0], choices[-1]: scores[0]} if request.probabilities else None
            )
        raw = json.dumps({"note": LABEL, "scores": scores, "measures": [asdict(clip) for clip in clips]})
        return Reply(text, raw, Stop.END, Usage(), 0.0, probabilities)

    def preview(self, request: Request) -> dict[str, Any]:
        return {"note": LABEL, "videos": [[frame.digest for frame in frames] for frames in _videos(request)]}


def _videos(request: Request) -> list[tuple[Image, ...]]:
    images = [part for part in request.parts if isinstance(part, Image)]
    videos = [tuple(image for image in images if image.video == place) for place in (1, 2)]
    return [frames for frames in videos if frames]


def _start_measuring(frames: tuple[Image, ...]) -> asyncio.Future[Measures]:
    return asyncio.ensure_future(asyncio.to_thread(measure, (frame.load() for frame in frames)))


def _verdict(first: float, second: float, choices: int) -> int:
    if abs(first - second) > TIE_WITHIN * max(first, second):
        return 0 if first > second else 1
    return 3 if choices == 4 and first + second < 1 else 2
