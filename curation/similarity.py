"""How alike two pictures are, by their pooled pixels.

Plain cosine similarity is near 1 for almost any two photographs, since no pixel is negative. So each
channel's mean is removed first, and flat pictures, which then have no direction, are compared by colour.
"""

from collections.abc import Iterator
from math import ceil, floor

import numpy as np
from PIL import Image

SAME = 0.98  # RAVEN-Eval's threshold.
POOLED = (32, 32)
WORKING_SIDE = 256
FLAT = 2.0  # The standard deviation, in levels of 255, below which a picture shows nothing.
ZOOMS = np.linspace(1, 0.7, 21)
Box = tuple[float, float, float, float]


def reduced(picture: Image.Image) -> Image.Image:
    small = picture.convert("RGB")
    small.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BILINEAR)
    return small


def _pooled(picture: Image.Image, box: Box | None = None) -> np.ndarray:
    return np.asarray(picture.resize(POOLED, Image.Resampling.BILINEAR, box), float).reshape(-1, 3)


def _compare(one: np.ndarray, other: np.ndarray) -> float:
    first, second = one - one.mean(axis=0), other - other.mean(axis=0)
    least, most = sorted([first.std(), second.std()])
    if least >= FLAT:
        return float((first * second).mean() / (least * most))
    return float(1 - np.abs(one - other).mean(axis=0).max() / 255) if most < 2 * FLAT else 0.0


def similarity(one: Image.Image, other: Image.Image) -> float:
    return _compare(_pooled(reduced(one)), _pooled(reduced(other)))


def _centre(picture: Image.Image, shape: float, zoom: float = 1) -> Box:
    width = zoom * min(picture.width, picture.height * shape)
    left, top = max(0, (picture.width - width) / 2), max(0, (picture.height - width / shape) / 2)
    return left, top, picture.width - left, picture.height - top


def _readings(reference: Image.Image, frame: Image.Image) -> Iterator[float]:
    whole, seen = _pooled(reference), _pooled(frame)
    yield _compare(whole, seen)  # As it is, or stretched.
    left, top, right, bottom = _centre(frame, reference.width / reference.height)
    if right - left > 2 and bottom - top > 2:  # Padded. Cropping first keeps the bars from bleeding in.
        yield _compare(whole, _pooled(frame.crop((ceil(left), ceil(top), floor(right), floor(bottom)))))
    for zoom in ZOOMS:
        crop = _pooled(reference, _centre(reference, frame.width / frame.height, zoom))
        if (crop - crop.mean(axis=0)).std() >= FLAT:  # An empty middle would vouch for a blank frame.
            yield _compare(crop, seen)


def likeness(reference: Image.Image, frame: Image.Image) -> float:
    """Allows for a model that stretched, padded or centre-cropped the reference. Stops at a match."""
    best = -1.0
    for reading in _readings(reduced(reference), reduced(frame)):
        if (best := max(best, reading)) >= SAME:
            break
    return best
