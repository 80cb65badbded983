"""From measures to a score between 0 and 1. The scales are round numbers, fitted to no votes."""

from collections.abc import Callable
from math import exp

from judging.baseline.measures import Measures


def sharp(clip: Measures) -> float:
    return min(1.0, clip.sharpness / 0.7)


def steady_light(clip: Measures) -> float:
    return exp(-clip.flicker / 0.3)


def smooth(clip: Measures) -> float:
    return exp(-clip.shake / 0.05) * max(0.0, 1 - clip.unevenness / 2)


def moving(clip: Measures) -> float:
    return 1 - exp(-clip.motion / 0.05)


def temporal(clip: Measures) -> float:
    return steady_light(clip) * smooth(clip)


def overall(clip: Measures) -> float:
    # A frozen clip is sharp and steady, and must not win for that.
    alive = 1 - exp(-clip.motion / 0.001) / 2
    return sharp(clip) * temporal(clip) * alive


# Pixels say nothing about the other aspects, such as whether a clip follows its prompt.
SCORES: dict[str, Callable[[Measures], float]] = {
    "": overall,
    "static_visual_quality": sharp,
    "technical_quality": sharp,
    "temporal_visual_quality": temporal,
    "flickering": steady_light,
    "motion_naturalness": smooth,
    "dynamic_degree": moving,
}
