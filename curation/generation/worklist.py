"""The work for a generator that VidJury does not call. It holds no rubric, no outcome and no tags."""

import json
import zipfile
from dataclasses import asdict
from pathlib import PurePosixPath
from typing import IO

from accounts.errors import UserError
from catalog.storage import local_path
from curation.generation.configurations import configurations
from curation.orders import Order
from curation.references import binding_frames


def write_worklist(order: Order, target: IO[bytes]) -> int:
    """A zip of `work.jsonl` and the reference frames. Gives the number of tasks."""
    tasks = [task for task in order.tasks() if task.brief and task.brief.prompt]
    if not tasks:
        raise UserError("The catalog has no task with a prompt. Accept some candidates, or import prompts.")
    drawn, rows, frames = configurations(tasks, order.options.choices(), keep=True), [], {}
    for task in tasks:
        assert task.brief
        row = {"task": task.name, "type": task.type, "prompt": task.brief.prompt, **asdict(drawn[task.pk])}
        for end, stored in binding_frames(task.type, task.brief).items():
            row[end] = frames[stored] = f"frames/{PurePosixPath(stored).name}"
        rows.append(json.dumps(row) + "\n")
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        archive.writestr("work.jsonl", "".join(rows), zipfile.ZIP_DEFLATED)
        for stored, name in frames.items():
            archive.write(local_path(stored), name)
    return len(tasks)
