"""Which votes count towards a result when they answer different questions."""

import numpy as np

from ranking.comparisons import Comparisons, Mask
from ranking.errors import RankingError
from ranking.phrases import counted, listed

# UVE's `dynamic_degree` group asks which clip has more of something, not which is better.
AMOUNT_ASPECTS = frozenset(
    {"dynamic_degree", "subject_motion_degree", "camera_motion_degree", "light_change"}
)


def measures_amount(aspect: str) -> bool:
    return _key(aspect) in AMOUNT_ASPECTS


def aspect_rows(comparisons: Comparisons, aspect: str | None) -> tuple[Mask, list[str]]:
    """The rows on one aspect, or else on every aspect of quality, with notes for the reader."""
    names, notes = comparisons.aspects, []
    if aspect is not None or len(names) == 1:
        chosen = named_aspect(comparisons, aspect)
        notes += [
            f"{name} measures amount, not quality: higher means more."
            for name in chosen
            if measures_amount(name)
        ]
        return np.isin(names, chosen)[comparisons.aspect], notes

    amounts = [name for name in names if measures_amount(name)]
    if amounts and len(amounts) == len(names):
        raise RankingError(
            f"{listed(amounts)} are different amounts, with no overall score. Choose one aspect."
        )
    rows = ~np.isin(names, amounts)[comparisons.aspect]
    if (together := len(names) - len(amounts)) > 1:
        notes.append(f"Votes on {together} aspects are taken together. Choose one aspect to see it alone.")
    if amounts:
        left_out = counted(int((~rows).sum()), "vote")
        notes.append(f"Left out {left_out} on amount rather than quality: {listed(amounts)}.")
    return rows, notes


def named_aspect(comparisons: Comparisons, aspect: str | None) -> list[str]:
    """The spellings of this aspect among the votes, or all their aspects when none is named."""
    matches = [name for name in comparisons.aspects if aspect is None or _key(name) == _key(aspect)]
    if aspect is not None and not matches:
        named = [name for name in comparisons.aspects if name]
        known = f"They cover {listed(named, 20)}." if named else "They name no aspect."
        raise RankingError(f"No votes are on the aspect {aspect!r}. {known}")
    return matches


def _key(name: str) -> str:
    return "_".join(name.casefold().replace("-", " ").split())
