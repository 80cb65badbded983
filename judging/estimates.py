"""Tokens and dollars for many calls at once. A price is looked up for each lineup's mean call."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from catalog.pictures import fitted
from judging.providers import CachePoint, Estimator, Image, Part, Request, Text
from judging.providers.estimates import BYTES_PER_TOKEN
from judging.questions import Question, Questions, Shown


class Load(NamedTuple):
    """Some calls about one brief."""

    calls: int
    leaders: int  # Those that are the first to send their first clip.
    viewings: int  # Those that are the first to send all of their clips.
    scene_tokens: int
    clip_tokens: int
    closing_tokens: int


@dataclass(frozen=True)
class Estimate:
    input_tokens: int
    output_tokens: int
    cost: float | None


def total_cost(costs: Iterable[float | None]) -> float | None:
    costs = list(costs)
    return None if None in costs else sum(filter(None, costs))


def _tokens_at(questions: Questions, clip: Shown, side: int) -> int:
    sizes = (fitted(clip.video.width, clip.video.height, each) for each in (questions.side, side))
    now, then = (questions.estimator.tokens(Image("", *size, bytes)) for size in sizes)
    return clip.tokens + (then - now) * min(questions.judge.frames, len(clip.video.frame_times))


def load_of(questions: Questions, asked: list[Question], side: int | None = None) -> Load:
    """With `side`, as it would be with frames of that size."""
    shown = [clip for each in asked for clip in (each.first, each.second) if clip]
    clips = {clip.clip_id: clip for clip in shown}
    tokens = {pk: _tokens_at(questions, clip, side) if side else clip.tokens for pk, clip in clips.items()}
    mean = round(sum(tokens[clip.clip_id] for clip in shown) / len(shown))
    viewings = {(each.first.clip_id, each.second and each.second.clip_id) for each in asked}
    closing = round(sum(each.closing.tokens for each in asked) / len(asked))
    leaders = len({first for first, _ in viewings})
    return Load(len(asked), leaders, len(viewings), asked[0].scene.tokens, mean, closing)


def estimate(questions: Questions, estimator: Estimator, loads: list[Load], *, cached: bool) -> Estimate:
    inputs, outputs, costs = 0, 0, []
    framing = estimator.usage(Request(())).input
    for load, times in Counter(loads).items():
        lengths = (load.scene_tokens - framing, load.clip_tokens, load.closing_tokens)
        scene, clip, closing = (Text("x" * BYTES_PER_TOKEN * tokens) for tokens in lengths)
        parts: tuple[Part, ...] = (scene, CachePoint(), clip, *(CachePoint(), clip) * questions.in_pairs)
        parts += (CachePoint(), closing) if questions.shares_clips else (closing,)
        request = Request(parts, answer_tokens=questions.answer_tokens)
        followers = (load.viewings - load.leaders,) * questions.in_pairs + (load.calls - load.viewings,)
        for points_sent, count in enumerate((1, load.leaders - 1, *followers)):
            if not count:
                continue
            usage = estimator.usage(request, points_sent * cached)
            inputs, outputs = inputs + usage.input * count * times, outputs + usage.output * count * times
            costs.append(None if (cost := estimator.cost(usage)) is None else cost * count * times)
    return Estimate(inputs, outputs, total_cost(costs))
