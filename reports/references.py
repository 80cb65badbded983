"""Outside rankings, and which of the project's models their names mean."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl
from django.db import transaction

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from catalog.files.names import name_key
from catalog.names import by_name, model_names
from reports.models import Alias, Reference
from reports.slicing import TYPES


def store_reference(project: Project, name: str, ranking: pl.DataFrame) -> Reference:
    """Keeps what `catalog.files.reference.read_reference` read. It replaces a reference of that name."""
    entries = ranking.select("model", "rank", "score").sort("rank", "model").to_dicts()
    name = clean_name(name, "reference")
    return Reference.objects.update_or_create(project=project, name=name, defaults={"entries": entries})[0]


def set_task_type(reference: Reference, task_type: str) -> None:
    if task_type not in ("", *TYPES):
        raise UserError(f"Unknown task type {task_type!r}. Choose from {', '.join(TYPES)}.")
    reference.task_type = task_type
    reference.save(update_fields=["task_type"])


@dataclass(frozen=True)
class Entry:
    name: str
    rank: float
    score: float | None
    model: str | None
    settled: bool  # By an equal name, or by the user.
    suggested: str | None = None


def meanings(project: Project) -> dict[str, str | None]:
    """From each known name's key to the model's name in results. Only an equal name or an alias is known."""
    shown, models = model_names(project), by_name(project.video_models.all())
    aliases = Alias.objects.filter(project=project).values_list("name", "model")
    return {key: shown.get(pk) for key, pk in [*((key, model.pk) for key, model in models.items()), *aliases]}


def entries_of(reference: Reference, known: Mapping[str, str | None]) -> list[Entry]:
    """Best first. `known` is from `meanings`."""
    keyed = ((name_key(entry["model"]), entry) for entry in reference.entries)
    return [Entry(e["model"], e["rank"], e["score"], known.get(key), key in known) for key, e in keyed]


def review(reference: Reference) -> list[Entry]:
    """The entries, with the unmatched model that is spelt most alike offered to one unsettled name."""
    project = reference.project
    entries = entries_of(reference, meanings(project))
    free = sorted(set(model_names(project, hidden=False).values()) - {entry.model for entry in entries})
    pairs = [(_likeness(e.name, model), e.name, model) for e in entries if not e.settled for model in free]
    found: dict[str, str] = {}
    for likeness, name, model in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= 0.7 and name not in found and model not in found.values():
            found[name] = model
    return [replace(entry, suggested=found.get(entry.name)) for entry in entries]


def _likeness(first: str, second: str) -> float:
    """Names whose version numbers differ are other models, however alike they look."""
    a, b = (re.sub(r"[\W_]", "", re.sub(r"\.0(?!\d)|\(.*\)", "", name_key(name))) for name in (first, second))
    if re.sub(r"\D", "", a) != re.sub(r"\D", "", b):
        return 0
    return difflib.SequenceMatcher(None, a, b).ratio()


def save_aliases(project: Project, aliases: Mapping[str, str | None]) -> None:
    """From outside names to the project's models, or to None for a model that the project lacks."""
    models = by_name(project.video_models.all())
    with transaction.atomic():
        for name, model in aliases.items():
            if model and name_key(model) not in models:
                raise UserError(f"The project has no model named {model!r}.")
            target = models[name_key(model)] if model else None
            Alias.objects.update_or_create(project=project, name=name_key(name), defaults={"model": target})
