"""Cuts a segment's reference frames, and drops it if its two ends look alike."""

import io

import av
from PIL import Image

from accounts.errors import UserError
from catalog.models import TaskType
from catalog.pictures import store_picture
from catalog.storage import local_path
from curation.findings import fail, judge
from curation.models import Candidate
from curation.orders import Order
from curation.similarity import SAME, similarity
from curation.sources import pictures_at
from curation.step import Pool, Step


def _stored(picture: Image.Image) -> str:
    picture.save(buffer := io.BytesIO(), "JPEG", quality=98)
    return store_picture(buffer.getvalue())


def _cut(candidate: Candidate) -> None:
    assert candidate.source
    first, last = pictures_at(local_path(candidate.source.stored), [candidate.start, candidate.end])
    alike = similarity(first, last)
    reason = "Too little changes. " * (alike >= SAME) + f"Its ends have a similarity of {alike:.3f}."
    frames = {"first_frame": _stored(first)}
    if candidate.type == TaskType.FLT:
        frames["last_frame"] = _stored(last)
    judge(candidate, "variation", "", alike < SAME, reason, **frames)


def settle(order: Order, pool: Pool) -> None:
    for each in pool:
        try:
            _cut(each)
        except (UserError, av.FFmpegError) as error:
            fail(each, "variation", "", str(error))


STEP = Step("variation", "Variation filter", lambda each: "refine" in each.passed, settle=settle)
