"""A judge's questions, in the order that suits the providers' prompt caches.

A request runs from what most calls share to what fewest do: instructions, brief, first clip, second clip,
aspect.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from django.db.models import F

from accounts.errors import UserError
from catalog.aspects.finding import guidelines_in
from catalog.aspects.guidelines import OVERALL, Guideline
from catalog.models import Brief, Video
from judging.judges import endpoint_of
from judging.ledger.keys import encode_parts, key_of, key_opening
from judging.models import Gives, Judge
from judging.modes import MODES
from judging.providers import CachePoint, Estimator, Part, Request, Text, limits_for
from judging.showing import brief_parts, clip_parts, closing_text, longest_side
from judging.styles import Asking

ANSWER_TOKENS = {False: 16, True: 400}  # By whether a rationale is asked for.
PROBABILITY_TOKENS = 4  # One word, and any markup before it.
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


class Closing(NamedTuple):
    """The question that ends a request: on one aspect, or the overall one."""

    aspect: Guideline
    asking: Asking
    text: Text
    encoded: bytes
    tokens: int


class Question(NamedTuple):
    key: str
    scene: Scene
    first: Shown
    second: Shown | None
    closing: Closing


def nothing_to_ask(judge: Judge) -> UserError:
    needs = ["clips from two models"] * (judge.gives == Gives.VERDICTS)
    needs += ["the prompt that its aspects ask about"] * bool(judge.aspects)
    return UserError(f"No task has {' and '.join(needs)}, so {judge.name!r} has nothing to compare.")


class Questions:
    def __init__(self, judge: Judge, *, batch: bool = False, wordings: Collection[int] = ()) -> None:
        """`wordings` are the versions of the project's own aspects, as a run's spec has them."""
        self.judge, self.endpoint, self.style = judge, endpoint_of(judge), MODES[judge.mode]
        self._guidelines = guidelines_in(wordings) | {"": OVERALL}
        self.answer_tokens = (
            PROBABILITY_TOKENS if self.style.probabilities else ANSWER_TOKENS[judge.rationale]
        )
        self.in_batches = batch and limits_for(self.endpoint).batches
        self.estimator = Estimator(self.endpoint, batch=self.in_batches)
        self.side = longest_side(judge)
        self.in_pairs = judge.gives == Gives.VERDICTS
        self.shares_clips = len(judge.aspects) > 1  # Between the calls on one viewing.
        self._first = Text("First video:" if self.in_pairs else "The video:")
        self._second = (Text("Second video:"),) * self.in_pairs
        self._between = encode_parts(self._second)

    def _tokens(self, parts: Sequence[Part]) -> int:
        return sum(map(self.estimator.tokens, parts))

    def scene(self, brief: Brief) -> Scene:
        parts = (*brief_parts(self.judge, brief, self.side), CachePoint(), self._first)
        request = Request(parts, self.judge.instructions, self.answer_tokens, self.style.probabilities)
        return Scene(
            brief.pk, request, key_opening(self.endpoint, request), self.estimator.usage(request).input
        )

    def shown(self, clip_id: int, video: Video) -> Shown:
        parts = clip_parts(self.judge, video, self.side)
        return Shown(clip_id, video, encode_parts(parts), self._tokens(parts))

    def closing(self, brief: Brief, key: str) -> Closing:
        aspect = self._guidelines[key]
        text = Text(closing_text(self.judge, aspect, brief.prompt))
        tokens = self._tokens((*self._second, text))
        return Closing(aspect, self.style.ask(aspect), text, encode_parts([text]), tokens)

    def _closings(self, brief: Brief) -> list[Closing]:
        """Without a prompt, there is nothing to ask about one."""
        keys = [key for key in self.judge.aspects if brief.prompt or not self._guidelines[key].reads_prompt]
        return [self.closing(brief, key) for key in (keys if self.judge.aspects else [""])]

    def question(self, scene: Scene, first: Shown, second: Shown | None, closing: Closing) -> Question:
        key = key_of(
            scene.encoded, first.encoded, self._between, second.encoded if second else b"", closing.encoded
        )
        return Question(key, scene, first, second, closing)

    def request(self, question: Question) -> Request:
        parts = question.scene.request.parts + clip_parts(self.judge, question.first.video, self.side)
        if question.second:
            parts += (
                CachePoint(),
                *self._second,
                *clip_parts(self.judge, question.second.video, self.side, 2),
            )
        aspect, asking, text, *_ = question.closing
        parts += (CachePoint(), text) if self.shares_clips else (text,)
        return replace(question.scene.request, parts=parts, choices=asking.choices, aspect=aspect.key)

    def tokens(self, question: Question) -> int:
        second = question.second.tokens if question.second else 0
        return question.scene.tokens + question.first.tokens + second + question.closing.tokens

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
            brief = Brief.objects.get(pk=brief_id)
            scene, closings = self.scene(brief), self._closings(brief)
            if not self.in_pairs:
                yield [self.question(scene, clip, None, closing) for clip in clips for closing in closings]
                continue
            yield [
                self.question(scene, first, second, closing)
                for first, second in permutations(clips, 2)
                if pairs is None or second.clip_id in rivals[first.clip_id]
                for closing in closings
            ]
