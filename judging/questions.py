"""A judge's questions, in the order that suits the providers' prompt caches.

A request runs from what most calls share to what fewest do: instructions, brief, first clip, second clip.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from django.db.models import F

from catalog.models import Brief, Video
from judging.judges import endpoint_of
from judging.ledger.keys import encode_parts, key_of, key_opening
from judging.models import Gives, Judge
from judging.modes import MODES
from judging.providers import CachePoint, Estimator, Part, Request, Text, limits_for
from judging.showing import brief_parts, clip_parts, longest_side

ANSWER_TOKENS = {False: 16, True: 400}  # By whether a rationale is asked for.
Lineups = Sequence[tuple[int, list[int]]]  # A brief's id, and the ids of the clips that meet under it.
Pairs = Sequence[Sequence[int]] | None  # Of clips' ids, each asked in both orders. None is every pair.


class Shown(NamedTuple):
    """A clip, with its share of a key and of a request's tokens."""

    clip_id: int
    video: Video
    encoded: bytes
    tokens: int


class Scene(NamedTuple):
    """A brief, with the opening that all requests about it share."""

    brief_id: int
    request: Request
    encoded: bytes
    tokens: int


class Question(NamedTuple):
    key: str
    scene: Scene
    first: Shown
    second: Shown | None


class Questions:
    def __init__(self, judge: Judge, *, batch: bool = False) -> None:
        self.judge, self.endpoint, self.asking = judge, endpoint_of(judge), MODES[judge.mode]
        self.in_batches = batch and limits_for(self.endpoint).batches
        self.estimator = Estimator(self.endpoint, batch=self.in_batches)
        self.side = longest_side(judge)
        self.in_pairs = judge.gives == Gives.VERDICTS
        self._first = Text("First video:" if self.in_pairs else "The video:")
        self._second = (Text("Second video:"),) * self.in_pairs
        self._closing = (Text(self.asking.closing(judge.rationale)),)
        self._between, self._after = encode_parts(self._second), encode_parts(self._closing)
        self.closing_tokens = self._tokens(self._second + self._closing)

    def _tokens(self, parts: Sequence[Part]) -> int:
        return sum(map(self.estimator.tokens, parts))

    def scene(self, brief: Brief) -> Scene:
        parts = (*brief_parts(self.judge, brief, self.side), CachePoint(), self._first)
        request = Request(
            parts, self.judge.instructions, ANSWER_TOKENS[self.judge.rationale], choices=self.asking.choices
        )
        return Scene(
            brief.pk, request, key_opening(self.endpoint, request), self.estimator.usage(request).input
        )

    def shown(self, clip_id: int, video: Video) -> Shown:
        parts = clip_parts(self.judge, video, self.side)
        return Shown(clip_id, video, encode_parts(parts), self._tokens(parts))

    def question(self, scene: Scene, first: Shown, second: Shown | None) -> Question:
        key = key_of(
            scene.encoded, first.encoded, self._between, second.encoded if second else b"", self._after
        )
        return Question(key, scene, first, second)

    def request(self, question: Question) -> Request:
        parts = question.scene.request.parts + clip_parts(self.judge, question.first.video, self.side)
        if question.second:
            parts += (
                CachePoint(),
                *self._second,
                *clip_parts(self.judge, question.second.video, self.side, 2),
            )
        return replace(question.scene.request, parts=parts + self._closing)

    def tokens(self, question: Question) -> int:
        second = question.second.tokens if question.second else 0
        return question.scene.tokens + question.first.tokens + second + self.closing_tokens

    def by_lineup(self, lineups: Lineups, pairs: Pairs = None) -> Iterator[list[Question]]:
        """Calls with the same first clip come together. Only one lineup is in memory at a time."""
        rivals = defaultdict(set)
        for one, other in pairs or ():
            rivals[one].add(other)
            rivals[other].add(one)
        for brief_id, clip_ids in lineups:
            clip_ids = clip_ids if pairs is None else [pk for pk in clip_ids if pk in rivals]
            rows = Video.objects.filter(clips__in=clip_ids).annotate(clip_id=F("clips")).order_by("clip_id")
            if not (clips := [self.shown(video.clip_id, video) for video in rows]):
                continue
            scene = self.scene(Brief.objects.get(pk=brief_id))
            if not self.in_pairs:
                yield [self.question(scene, clip, None) for clip in clips]
                continue
            yield [
                self.question(scene, first, second)
                for first, second in permutations(clips, 2)
                if pairs is None or second.clip_id in rivals[first.clip_id]
            ]
