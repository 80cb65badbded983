"""Models and tasks for a table that names only video files."""

import re
from collections.abc import Iterable
from os.path import commonprefix
from pathlib import PurePosixPath
from urllib.parse import unquote

from catalog.files.names import name_key


def path_parts(video: str) -> tuple[str, ...]:
    if "://" in video or "?d=" in video:  # Label Studio serves local files as /data/local-files/?d=PATH.
        video = unquote(video.rpartition("?d=")[2].partition("?")[0])
    return PurePosixPath(video.replace("\\", "/")).parts


def models_and_tasks(videos: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Read each path as `model/task.mp4`, below the folders that all share. Bare file names are left out."""
    paths = {video: parts for video in videos if len(parts := path_parts(video)) > 1}
    if not paths:
        return {}
    shared = min(len(commonprefix(list(paths.values()))), min(map(len, paths.values())) - 2)
    named = {}
    for video, parts in paths.items():
        model, *folders, file = parts[shared:]
        stem = PurePosixPath(file).stem
        if (prefixed := re.fullmatch(r"(.+)[-_](\d+)", stem)) and name_key(prefixed[1]) == name_key(model):
            stem = prefixed[2]
        named[video] = (model, "/".join([*folders, stem]))
    return named
