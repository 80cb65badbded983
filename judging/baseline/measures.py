"""Sharpness, flicker and motion of a clip, from its sampled frames."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE = 256  # Every clip is measured at one size, so that a small clip counts as a soft one.
REBLUR = 5
Frames = NDArray[np.float32]


@dataclass(frozen=True)
class Measures:
    sharpness: float  # The share of edge contrast that blurring once more removes.
    flicker: float  # How far brightness strays from a steady change, as a share of the brightness.
    motion: float  # The mean change of a pixel between frames, as a share of white.
    shake: float  # How far the whole picture strays from a steady pan, as a share of its side.
    unevenness: float  # How much the motion differs from one step to the next, from 0 to 1.


def measure(pictures: Iterable[bytes]) -> Measures:
    frames = _grey(pictures)
    light = frames.mean(axis=(1, 2)) + np.float32(1e-3)
    levelled = frames * (light.mean() / light)[:, None, None]  # So that flicker is not taken for motion.
    steps = np.abs(np.diff(levelled, axis=0)).mean(axis=(1, 2))
    return Measures(
        sharpness=min(_sharpness(frames), _sharpness(frames.swapaxes(1, 2))),
        flicker=_mean(np.abs(np.diff(light, 2))) / float(light.mean()),
        motion=_mean(steps),
        shake=_mean(np.abs(np.diff(_pans(levelled), axis=0))) / SIDE,
        unevenness=_mean(np.abs(np.diff(steps))) / (2 * _mean(steps) + 1e-4),
    )


def _grey(pictures: Iterable[bytes]) -> Frames:
    opened = [Image.open(io.BytesIO(data)) for data in pictures]
    width, height = (max(2 * REBLUR, SIDE * side // max(opened[0].size)) for side in opened[0].size)
    for picture in opened:
        picture.draft("L", (width, height))  # JPEG decodes faster at a fraction of its size.
    levels = [np.asarray(picture.convert("L").resize((width, height))) for picture in opened]
    return (np.stack(levels) / 255).astype(np.float32)


def _sharpness(frames: Frames) -> float:
    """Along one axis, after Crete et al. (2007), "The blur effect"."""
    edges = np.abs(np.diff(frames, axis=1))[:, REBLUR // 2 : -(REBLUR // 2)]
    blurred_edges = np.abs(frames[:, REBLUR:] - frames[:, :-REBLUR]) / REBLUR
    return float(np.maximum(edges - blurred_edges, 0).sum() / (edges.sum() + 1e-6))


def _pans(frames: Frames) -> NDArray[np.int64]:
    """The shift of the whole picture between frames, in pixels, by phase correlation."""
    shape = np.array(frames.shape[1:])
    spectra = np.fft.rfft2(frames)
    cross = spectra[1:] * spectra[:-1].conj()
    surfaces = np.fft.irfft2(cross / (np.abs(cross) + 1e-6), frames.shape[1:])
    peaks = np.unravel_index(surfaces.reshape(-1, shape.prod()).argmax(axis=1), frames.shape[1:])
    shifts = (np.stack(peaks, axis=1) + shape // 2) % shape - shape // 2
    for shift, before, after in zip(shifts, frames, frames[1:], strict=False):
        # The peak may follow one moving object, and then the picture as a whole held still.
        if np.abs(after - np.roll(before, shift, (0, 1))).mean() >= np.abs(after - before).mean():
            shift[:] = 0
    return shifts


def _mean(values: NDArray) -> float:
    return float(values.mean()) if values.size else 0.0
