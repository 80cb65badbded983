"""Tightens a segment's boundaries, from 16 frames that reach a little past each end."""

from collections.abc import Iterator
from functools import partial

from curation.asking import Ask, question
from curation.findings import fail, record
from curation.models import Candidate
from curation.orders import Order
from curation.sources import frame_parts, spread
from curation.step import Pool, Step
from curation.steps.mine import INTERVAL, Span

INSTRUCTIONS = """These numbered frames cover one physical change or interaction, with a margin at each end.
Fix its boundaries. "first" is the last frame in which it has not yet begun, and "last" is the first frame in
which it is complete. Both must belong to the same shot as the event."""
FORM = '{"first": 1, "last": 14}'
FRAMES = 16
MARGIN = INTERVAL / 2


def _keep(candidate: Candidate, lmm: str, times: tuple[float, ...], span: Span) -> None:
    start, end = times[span.first], times[span.last]
    record(candidate, "refine", lmm, f"{start:.1f} to {end:.1f} s", start=start, end=end)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        assert each.source
        times = spread(max(0, each.start - MARGIN), min(each.source.duration, each.end + MARGIN), FRAMES)
        request = question(INSTRUCTIONS, FORM, {"frames": FRAMES}, frame_parts(each.source, times))
        keep = partial(_keep, each, order.lmm, times)
        yield Ask(request, Span, keep, partial(fail, each, "refine", order.lmm), FRAMES)


STEP = Step("refine", "Refine boundaries", lambda each: bool(each.source and not each.first_frame), ask=ask)
