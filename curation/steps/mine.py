"""Finds whole events in source videos, from one frame every three seconds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from accounts.models import Project
from curation.asking import Ask, question
from curation.candidates import fresh_names
from curation.findings import note
from curation.models import Candidate, Source, Verdict
from curation.orders import Order
from curation.sources import frame_parts
from curation.step import Pool, Step, falls_due

INSTRUCTIONS = """These numbered frames were taken from a video, three seconds apart. List each stretch that
shows one whole physical change or interaction of objects, within one shot: something is crushed, melted,
poured, cut, assembled and so on. Give the last frame before it begins, and the first frame in which it is
over. Leave out titles, talking, idle time and anything that is cut short. The list may be empty."""
FORM = '{"segments": [{"first": 0, "last": 3}]}'
INTERVAL = 3
# A call owns the events that begin in its 48 frames. It sees a little before them and enough after, so an
# event that crosses into the next call's frames is found whole, and once.
OWNED, BEFORE, AFTER = 48, 2, 10
TYPICAL_SECONDS = 30  # Of source for each event. Only plans use it.


class Span(BaseModel):
    """Frame numbers. The context is the number of frames that were shown."""

    first: int = Field(ge=0)
    last: int

    @model_validator(mode="after")
    def lies_within_the_frames(self, info: ValidationInfo) -> "Span":
        if not self.first < self.last < (info.context or 0):
            raise ValueError("a segment runs forwards, between frames that were shown")
        return self


class Segments(BaseModel):
    segments: list[Span] = Field(max_length=OWNED + BEFORE + AFTER)


@dataclass(frozen=True)
class Stretch:
    source: Source
    first: int  # Counted in sampled frames.

    @property
    def start(self) -> float:
        return self.first * INTERVAL

    @property
    def end(self) -> float:
        return min(self.source.duration, (self.first + OWNED) * INTERVAL)

    @property
    def label(self) -> str:
        return f"{self.source.label}, from {self.start:.0f} s"

    @property
    def times(self) -> tuple[float, ...]:
        numbers = range(max(0, self.first - BEFORE), self.first + OWNED + AFTER)
        return tuple(sorted({round(min(float(n * INTERVAL), self.source.duration), 3) for n in numbers}))


def _unmined(order: Order) -> Iterator[Stretch]:
    mined = {each.subject for each in order.project.findings.filter(step="mine", result=Verdict.PASSED)}
    for source in order.project.sources.order_by("pk"):
        stretches = (Stretch(source, n) for n in range(0, int(source.duration / INTERVAL) + 1, OWNED))
        yield from (each for each in stretches if each.start < each.end and each.label not in mined)


def _candidate(order: Order, source: Source, number: int, start: float, end: float) -> Candidate:
    kind = order.options.type or ("kft", "flt")[number % 2]
    reasoning = str(falls_due(number // 2 + number % 2 * 2, order.options.reasoning)).lower()
    tags = {"reasoning": reasoning, "source": source.origin, "licence": source.licence}
    return Candidate(project=order.project, type=kind, tags=tags, source=source, start=start, end=end)


def _keep(order: Order, stretch: Stretch, answer: Segments) -> None:
    project, times = order.project, stretch.times
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    if project.findings.filter(step="mine", subject=stretch.label, result=Verdict.PASSED).exists():
        return
    spans = sorted({(times[span.first], times[span.last]) for span in answer.segments})
    owned = [(start, end) for start, end in spans if stretch.start <= start < stretch.end]
    names = {kind: fresh_names(project, kind) for kind in ("kft", "flt")}
    for number, (start, end) in enumerate(owned, project.candidates.exclude(source=None).count()):
        candidate = _candidate(order, stretch.source, number, start, end)
        candidate.name = next(names[candidate.type])
        candidate.save()
        found = {"result": Verdict.PASSED, "reason": f"{start:g} to {end:g} s", "model": order.lmm}
        candidate.findings.create(project=project, step="mine", subject=candidate.name, **found)
    note(project, "mine", stretch.label, Verdict.PASSED, f"Segments found: {len(owned)}.", order.lmm)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for stretch in _unmined(order):
        times = stretch.times
        request = question(INSTRUCTIONS, FORM, {"frames": len(times)}, frame_parts(stretch.source, times))
        fail = partial(note, order.project, "mine", stretch.label, Verdict.FAILED, model=order.lmm)
        yield Ask(request, Segments, partial(_keep, order, stretch), fail, len(times))


def foresee(order: Order, pool: Pool) -> Pool:
    starts = [
        (each.source, start)
        for each in _unmined(order)
        for start in range(int(each.start), int(each.end), TYPICAL_SECONDS)
    ]
    return [_candidate(order, source, n, start, start + 1) for n, (source, start) in enumerate(starts)]


STEP = Step("mine", "Mine segments", ask=ask, foresee=foresee)
