"""A project's aspects: its own latest versions, over the built-in ones."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from catalog.aspects.built_in import BUILT_IN
from catalog.aspects.guidelines import Guideline
from catalog.files.names import word_key
from catalog.models import Aspect

Guidelines = dict[str, Guideline]
WORDING = ("description", "question", "reads_prompt", "good_bad")
MOST_ASKED, LONGEST_KEY = 100, 100


def guideline_of(row: Aspect) -> Guideline:
    base = BUILT_IN.get(row.key) or Guideline(row.key, title_of(row.key), "", "")
    return replace(base, version_id=row.pk, **{field: getattr(row, field) for field in WORDING})


def guidelines_of(project: Project, at: datetime | None = None) -> Guidelines:
    """As they are now, or as they were `at` some time."""
    return _over_built_in(project.aspects.filter(created__lte=at) if at else project.aspects.all())


def version_ids(project: Project) -> list[int]:
    """What `guidelines_in` needs to give today's wording again."""
    return [each.version_id for each in guidelines_of(project).values() if each.version_id]


def guidelines_in(ids: Collection[int]) -> Guidelines:
    return _over_built_in(Aspect.objects.filter(pk__in=ids))


def _over_built_in(rows: Iterable[Aspect]) -> Guidelines:
    return BUILT_IN | {row.key: guideline_of(row) for row in sorted(rows, key=lambda row: row.pk)}


def title_of(key: str) -> str:
    return BUILT_IN[key].title if key in BUILT_IN else key[:1].upper() + key[1:].replace("_", " ")


def in_order(keys: Iterable[str]) -> list[str]:
    """The overall question, the built-in aspects by group, and then the others by name."""
    places = {key: place for place, key in enumerate(("", *BUILT_IN))}
    return sorted(keys, key=lambda key: (places.get(key, len(places)), key))


def key_for(name: str) -> str:
    """The key that a typed name has, in any project."""
    key = "_".join(re.findall(r"[^\s_\-/,.:;!?]+", clean_name(name, "aspect").lower()))
    if word_key(key) in ("", "overall") or len(key) > LONGEST_KEY:
        raise UserError(
            f"An aspect's name needs 1 to {LONGEST_KEY} letters or digits, and cannot be overall."
        )
    return spelled(BUILT_IN, key) or key


def spelled(known: Iterable[str], name: str) -> str | None:
    return next((key for key in known if word_key(key) == word_key(name)), None)


def aspect_keys(names: Iterable[str]) -> list[str]:
    """Typed names as keys, in their order and without repeats. `all` is the 15 built-in aspects."""
    keys = [key for name in names for key in (BUILT_IN if word_key(name) == "all" else [key_for(name)])]
    if len(keys := list(dict.fromkeys(keys))) > MOST_ASKED:
        raise UserError(f"At most {MOST_ASKED} aspects can be asked at once.")
    return keys


def require_aspects(project: Project, keys: Collection[str]) -> None:
    known = guidelines_of(project) if keys else {}
    if absent := [key for key in keys if key not in known]:
        raise UserError(
            f"The project {project.name!r} has no aspect {absent[0]!r}. Write it on the Aspects page or with "
            f"`vidjury aspect save`, or choose from: {', '.join(known)}."
        )
