"""Models and tasks for a table that names only video files."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import unquote

from catalog.files.names import name_key

VIDEO = r"(?i)\.(mp4|m4v|mov|webm|mkv|avi|gif|webp)(\?.*)?$"


def path_parts(video: str) -> tuple[str, ...]:
    if "://" in video or "?d=" in video:  # Label Studio serves local files as /data/local-files/?d=PATH.
        video = unquote(video.rpartition("?d=")[2].partition("?")[0])
    return PurePosixPath(video.replace("\\", "/")).parts


def models_and_tasks(videos: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Read each path as `model/task.mp4`, below the folders that all share. Bare file names are left out."""
    paths = {video: parts for video in videos if len(parts := path_parts(video)) > 1}
    if not paths:
        return {}
    levels = [set(level) for level in zip(*paths.values(), strict=False)][:-1]
    shared = next((depth for depth, names in enumerate(levels) if len(names) > 1), len(levels) - 1)
    named = {}
    for video, parts in paths.items():
        model, *folders, file = parts[shared:]
        stem = PurePosixPath(file).stem
        if (prefixed := re.fullmatch(r"(.+)[-_](\d+)", stem)) and name_key(prefixed[1]) == name_key(model):
            stem = prefixed[2]
        named[video] = (model, "/".join([*folders, stem]))
    return named
