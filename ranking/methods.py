"""The names of the estimators. This module imports no NumPy, so commands can list them at once."""

from enum import StrEnum
from typing import TypeVar

from ranking.errors import RankingError


class Method(StrEnum):
    POOLED = "pooled"
    FLAT = "flat"
    PAPER = "paper"  # `raven` for judges and `consensus` for people.
    RAVEN = "raven"
    CONSENSUS = "consensus"
    BRADLEY_TERRY = "bradley-terry"
    FULL_TRUST = "full-trust"
    CONFIDENT_ONLY = "confident-only"


class Bootstrap(StrEnum):
    TASKS = "tasks"
    PAIRS = "pairs"


ABLATIONS = (Method.BRADLEY_TERRY, Method.FULL_TRUST, Method.CONFIDENT_ONLY)

Choice = TypeVar("Choice", Method, Bootstrap)


def choose(kind: type[Choice], name: str) -> Choice:
    try:
        return kind(name)
    except ValueError:
        raise RankingError(
            f"Unknown {kind.__name__.lower()} {name!r}. Choose from {', '.join(kind)}."
        ) from None


def resolve(method: str, *, names_tasks: bool, judges: bool) -> Method:
    """The estimator that a request comes to on these votes."""
    chosen = choose(Method, method)
    if chosen is Method.PAPER:
        return Method.RAVEN if judges else Method.CONSENSUS
    return Method.FLAT if chosen is Method.POOLED and not names_tasks else chosen
