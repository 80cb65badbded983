"""What the room's script is told after each step."""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string

from annotation.room.choices import labels_for
from annotation.screens import Pair, Progress, Screen
from catalog.aspects.guidelines import Guideline


@lru_cache(maxsize=1024)
def _brief(prompt: str, rubric: str, first_frame: str, last_frame: str, aspect: Guideline | None) -> str:
    frames = {"First frame": first_frame, "Last frame": last_frame}
    references = [(label, _media(handle)) for label, handle in frames.items() if handle]
    context = {"prompt": prompt, "rubric": rubric, "references": references, "aspect": aspect}
    return render_to_string("room/brief.html", context)


@lru_cache(maxsize=1024)
def _spelled(frame_times: tuple[float, ...]) -> str:
    """Spelling a thousand floats anew in each reply would take longer than choosing the pair."""
    return str(list(frame_times))


def _media(handle: str) -> str:
    """Relative to the room's own address, which holds the key."""
    return f"media/{handle}"


def _pair(pair: Pair) -> dict[str, Any]:
    return {
        "assignment": pair.assignment,
        "clips": [
            {"url": _media(side.handle), "frames": _spelled(tuple(side.frame_times))}
            for side in (pair.left, pair.right)
        ],
        "brief": _brief(pair.prompt, pair.rubric, pair.first_frame, pair.last_frame, pair.aspect),
        "labels": pair.aspect and labels_for(pair.aspect),
        "practice": pair.practice,
        "min_watch": pair.min_watch,
    }


def _duration(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    return f"{minutes} min" if minutes < 90 else f"{minutes / 60:.1f} h"


def _progress(progress: Progress) -> dict[str, Any]:
    votes, left = progress.votes, progress.votes_left
    parts = [f"{votes:,} answered"]
    if left:
        time = "" if progress.seconds_left is None else f" ({_duration(progress.seconds_left)})"
        parts.append(f"about {left:,} to go{time}")
    if left and progress.tasks:
        parts.append(f"{progress.tasks_done:,} of {progress.tasks:,} tasks done")
    return {"share": votes / max(votes + left, 1), "text": " · ".join(parts)}


def room_state(screen: Screen) -> dict[str, Any]:
    state = {
        "status": screen.status,
        "pair": screen.pair and _pair(screen.pair),
        "upcoming": {choice: _pair(pair) for choice, pair in screen.upcoming.items()},
        "progress": _progress(screen.progress),
        "undoable": screen.undoable,
    }
    if feedback := screen.feedback:
        context = {"feedback": feedback, "expected": labels_for(screen.first_aspect)[feedback.expected]}
        state["feedback"] = render_to_string("room/feedback.html", context)
    return state
