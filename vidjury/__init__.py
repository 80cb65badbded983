"""Rank AI video generators by blind expert votes and LMM judges.

`rank`, `agreement` and `compare` take a path, rows or a DataFrame, and need no Django set-up.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vidjury.analysis import agreement, alpha_matrix, compare, rank

__all__ = ["agreement", "alpha_matrix", "compare", "rank"]


def __getattr__(name: str) -> Any:
    # Every command imports this package, and most need neither NumPy nor Polars.
    if name in __all__:
        return getattr(import_module("vidjury.analysis"), name)
    raise AttributeError(f"module 'vidjury' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
