"""Figures as pages and commands show them."""

import math

from judging.models import Judge
from judging.modes import MODES
from ranking.phrases import listed


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def share(value: float | None) -> str:
    return "–" if value is None else f"{value:.0%}"


def duration(seconds: float | None) -> str:
    """None is a batch, whose time is up to the provider."""
    if seconds is None:
        return "within 24 h"
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5_400 else f"{seconds / 3_600:.1f} h"


def settings_line(judge: Judge) -> str:
    if judge.is_imported:
        return f"imported {judge.gives}"
    shown = f"{judge.frames} frames" + (f" of {judge.frame_size} px" if judge.frame_size else "")
    traits = [
        "a baseline that measures pixels and reads no prompt" * judge.is_baseline,
        judge.get_mode_display().lower().replace(",", "")
        * (not judge.is_baseline or judge.gives == "scores"),
        "native video" if judge.native_video else shown,
        (listed(judge.aspects, 3) if len(judge.aspects) < 4 else f"{len(judge.aspects)} aspects")
        if judge.aspects
        else "",
        "short guidelines" * judge.short_guidelines,
        "rationale" * judge.rationale,
        f"{judge.sampling} samples" * (judge.sampling != "seeded"),
        f"{judge.reasoning} reasoning" * (judge.reasoning != "lowest"),
        "own prompt" * (judge.instructions != MODES[judge.mode].instructions),
        f"at {judge.base_url}" * bool(judge.base_url),
    ]
    return ", ".join(filter(None, traits))
