"""Copies of a judge that differ from it in one setting, to see what that setting is worth."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from accounts.errors import UserError
from judging.judges import ACCOUNT, FIXED, add_judge
from judging.models import Judge


@transaction.atomic
def sweep_judges(judge: Judge, frames: Iterable[int], *, guidelines: bool) -> list[Judge]:
    """The judge and its copies. A repeat finds the same copies."""
    if not judge.aspects:
        raise UserError(f"The judge {judge.name!r} asks about no aspects, so there is nothing to sweep.")
    changes: dict[str, dict[str, Any]] = {f"{n}-frames": {"frames": n} for n in frames if n != judge.frames}
    if guidelines:
        changes["full" if judge.short_guidelines else "short"] = {
            "short_guidelines": not judge.short_guidelines
        }
    if not changes:
        raise UserError("Give other frame counts with --frames, or --guidelines, or both.")
    settings: dict[str, Any] = {field: getattr(judge, field) for field in (*FIXED[1:], *ACCOUNT)} | {
        "model": judge.model_id
    }
    copies = [add_judge(f"{judge.name[:180]}-{end}", **settings | change) for end, change in changes.items()]
    return [judge, *copies]
