"""Outside rankings, and which of the project's models their names mean."""

import polars as pl

from accounts.models import Project
from accounts.names import clean_name
from reports.models import Reference


def store_reference(project: Project, name: str, ranking: pl.DataFrame) -> Reference:
    """Keeps what `catalog.files.reference.read_reference` read. It replaces a reference of that name."""
    entries = ranking.select("model", "rank", "score").sort("rank", "model").to_dicts()
    name = clean_name(name, "reference")
    return Reference.objects.update_or_create(project=project, name=name, defaults={"entries": entries})[0]
