"""Writing an aspect. What people and judges were told is never changed: an edit makes a new version."""

from typing import Any

from accounts.errors import UserError
from accounts.models import Project
from catalog.aspects.finding import WORDING, guideline_of, guidelines_of, key_for, spelled
from catalog.aspects.guidelines import Guideline
from catalog.briefs import plain_text
from catalog.revision import changing

LONGEST = {"description": 4_000, "question": 500}
MOST_VERSIONS = 10_000


def save_aspect(project: Project, name: str, **wording: Any) -> Guideline:
    """Adds an aspect, or rewords one, also a built-in one. What is None or left out stays as it is."""
    if (key := key_for(name)) == "all":
        raise UserError("An aspect cannot be named all, which stands for the 15 built-in ones.")
    with changing(project.pk):
        known = guidelines_of(project)
        key = spelled(known, key) or key
        before = known.get(key, Guideline(key, "", "", ""))
        fields = {f: getattr(before, f) if wording.get(f) is None else wording[f] for f in WORDING}
        for field, longest in LONGEST.items():
            fields[field] = plain_text(fields[field])
            if not 0 < len(fields[field]) <= longest:
                raise UserError(f"An aspect needs a {field}, of at most {longest:,} characters.")
        if all(getattr(before, field) == value for field, value in fields.items()):
            return before
        if project.aspects.count() >= MOST_VERSIONS:
            raise UserError(f"This project has reached the limit of {MOST_VERSIONS:,} versions of aspects.")
        return guideline_of(project.aspects.create(key=key, **fields))
