"""Which stored files belong in a backup."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from django.core.files.storage import default_storage
from django.db.models import Model

from catalog.models import Brief, Video
from curation.models import Candidate, Source
from reports.models import Build

Columns = dict[type[Model], tuple[str, ...]]  # Those that hold names in `catalog.storage`.
LASTING: Columns = {
    Video: ("original", "playable", "thumbnail"),
    Brief: ("first_frame", "last_frame"),
    Candidate: ("first_frame", "last_frame"),
    Source: ("stored",),
}
REPORTS: Columns = {Build: ("file",)}


def named_in(dump: Path, columns: Columns) -> set[str]:
    queries = (f"SELECT {', '.join(names)} FROM {model._meta.db_table}" for model, names in columns.items())
    with closing(sqlite3.connect(dump)) as database:
        return {name for query in queries for row in database.execute(query) for name in row if name}


def stored_names() -> Iterator[str]:
    """Also those that no row names now, which an earlier automatic backup may."""
    for folder in default_storage.listdir("")[0]:
        if len(folder) == 2:  # The start of a digest.
            yield from (f"{folder}/{name}" for name in default_storage.listdir(folder)[1])
