import math
from dataclasses import Field, dataclass, field, fields
from typing import Any

from ranking.errors import RankingError


def _constant(default: float, low: float, high: float, label: str) -> Any:
    return field(default=default, metadata={"low": low, "high": high, "label": label})


@dataclass(frozen=True)
class Constants:
    """The numbers of protocol `raven` (RAVEN-Eval, appendix A.4), each with its allowed range."""

    cold_start_rounds: int = _constant(4, 1, 100, "Cold-start rounds")
    mu: float = _constant(5.0, -100, 100, "TrueSkill μ at the start")
    sigma: float = _constant(5 / 6, 0.01, 100, "TrueSkill σ at the start")
    beta: float = _constant(5 / 12, 0.01, 100, "TrueSkill β")
    tau: float = _constant(5 / 600, 0, 10, "TrueSkill τ")
    draw_probability: float = _constant(0.1, 0.001, 0.99, "Draw probability")
    sigma_weight: float = _constant(1.2, 0, 100, "Weight of uncertainty")
    closeness_scale: float = _constant(25 / 6, 0.01, 100, "Scale of closeness")
    coverage_weight: float = _constant(0.6, 0, 100, "Weight of coverage")
    repeat_weight: float = _constant(0.8, 0, 100, "Penalty for the previous pair's models")
    refit_every: int = _constant(10, 1, 1000, "Votes between refits")
    stop_srcc: float = _constant(0.95, -1, 1, "Stop above this SRCC")
    stop_sigma: float = _constant(0.3, 0, 100, "Stop at this mean σ")


def read_constants(given: dict[str, Any]) -> Constants:
    """The defaults, with a user's changes checked and applied."""
    known = {constant.name: constant for constant in fields(Constants)}
    if unknown := sorted(set(given) - set(known)):
        raise RankingError(f"There is no constant {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return Constants(**{name: _checked(known[name], value) for name, value in given.items()})


def _checked(constant: Field[Any], value: Any) -> Any:
    low, high, whole = constant.metadata["low"], constant.metadata["high"], constant.type is int
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not low <= number <= high or (whole and not number.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise RankingError(f"{constant.name} must be {kind} from {low} to {high}, not {value!r}.")
    return int(number) if whole else number
