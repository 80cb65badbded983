"""How far the annotators agree with each other."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ranking.alpha import alpha_interval, alpha_without_each, identity_alpha, preference_alpha
from ranking.aspects import named_aspect
from ranking.comparisons import Comparisons, Floats
from ranking.kappa import MAX_PAIRED, AnnotatorPair, cohen_kappas, fleiss_kappa, raw_agreement
from ranking.keys import group_rows
from ranking.pairs import orient
from ranking.phrases import counted
from ranking.shares import Share, first_shares, number
from ranking.units import Answers, collect_answers, reliability_matrix


@dataclass(frozen=True)
class Reliability:
    """α and what stands beside it. A figure is None where it is undefined."""

    alpha: float | None
    ci_low: float | None
    ci_high: float | None
    units: int  # Those that at least two annotators answered.
    raw_agreement: float | None
    fleiss_kappa: float | None


@dataclass(frozen=True)
class AspectReliability(Reliability):
    aspect: str


@dataclass(frozen=True)
class Annotator:
    annotator: str
    votes: int
    units: int  # Shared with someone else.
    raw_agreement: float | None  # With the others, on those units.
    alpha_without: float | None
    left_share: Share | None  # Of decisive votes. Side bias shows as an interval that excludes ½.


@dataclass(frozen=True)
class Agreement(Reliability):
    undefined: str | None  # Why α is undefined.
    identity_alpha: float | None  # What knowing only the two models would give.
    votes: int
    left_share: Share | None
    annotators: tuple[Annotator, ...]
    cohen: tuple[AnnotatorPair, ...]
    aspects: tuple[AspectReliability, ...]  # Empty unless there are several.
    notes: tuple[str, ...]

    def document(self) -> dict[str, Any]:
        return _plain(self)


def agreement(comparisons: Comparisons, *, aspect: str | None = None) -> Agreement:
    """Where votes are marked as the cold start, only those are compared: the rest were chosen adaptively."""
    comparisons = comparisons.only(aspects=named_aspect(comparisons, aspect))
    compared = _compared(comparisons)
    answers = collect_answers(compared)
    counts, row, oriented = answers.counts, answers.unit_row, orient(compared)
    model_pair, _ = group_rows(compared.aspect[row], oriented.low[row], oriented.high[row])
    overall = _reliability(counts)
    undefined = None
    if overall.alpha is None:
        undefined = (
            "every shared vote is a tie" if overall.units else "no two annotators voted on the same pair"
        )
    left_share, left_shares = first_shares(comparisons)
    return Agreement(
        **vars(overall),
        undefined=undefined,
        identity_alpha=number(identity_alpha(counts, model_pair)),
        votes=int(comparisons.answered.sum()),
        left_share=left_share,
        annotators=_annotators(comparisons, compared.raters, answers, left_shares),
        cohen=tuple(cohen_kappas(answers, compared.raters)),
        aspects=tuple(
            AspectReliability(**vars(_reliability(counts[compared.aspect[row] == index])), aspect=name)
            for index, name in enumerate(compared.aspects)
            if len(compared.aspects) > 1
        ),
        notes=tuple(_notes(comparisons, compared, answers)),
    )


def reliability(comparisons: Comparisons) -> Reliability:
    """Only the headline figures of `agreement`, for the many slices of a report."""
    return _reliability(collect_answers(_compared(comparisons)).counts)


def alpha_matrix(comparisons: Comparisons, *, aspect: str | None = None) -> tuple[list[str], list[list[str]]]:
    """The header and rows of the table that `agreement` computes α from."""
    return reliability_matrix(_compared(comparisons.only(aspects=named_aspect(comparisons, aspect))))


def _compared(comparisons: Comparisons) -> Comparisons:
    cold_start = comparisons.cold_start
    return (
        comparisons.select(cold_start)
        if cold_start.any() or (comparisons.thin and not comparisons.both_orders)
        else comparisons
    )


def _reliability(counts: Floats) -> Reliability:
    if not len(counts):
        return Reliability(None, None, None, 0, None, None)
    alpha = number(preference_alpha(counts))
    low, high = (None, None) if alpha is None else alpha_interval(counts)
    return Reliability(alpha, low, high, len(counts), raw_agreement(counts), number(fleiss_kappa(counts)))


def _annotators(
    comparisons: Comparisons, raters: tuple[str, ...], answers: Answers, left_shares: list[Share | None]
) -> tuple[Annotator, ...]:
    """`answers` index `raters`, which lacks anyone who has no cold-start vote."""
    place = {name: index for index, name in enumerate(raters)}
    size, counts = len(raters) + 1, answers.counts
    alike = (counts[answers.unit, answers.value] - 1) / (counts.sum(axis=1)[answers.unit] - 1)
    units, agreed = np.bincount(answers.rater, minlength=size), np.bincount(answers.rater, alike, size)
    without = alpha_without_each(answers, size)
    votes = np.bincount(comparisons.rater[comparisons.answered], minlength=len(comparisons.raters))
    rows = []
    for name, count, left_share in zip(comparisons.raters, votes.tolist(), left_shares, strict=True):
        if name:
            i = place.get(name, -1)
            raw = float(agreed[i] / units[i]) if units[i] else None
            rows.append(Annotator(name, count, int(units[i]), raw, number(without[i]), left_share))
    return tuple(rows)


def _notes(comparisons: Comparisons, compared: Comparisons, answers: Answers) -> list[str]:
    notes = []
    if len(compared) < len(comparisons):
        part = "random overlap" if comparisons.thin else "cold start"
        notes.append(f"Agreement uses the {counted(len(compared), 'vote')} of the {part}, which are shared.")
    if answers.repeats:
        notes.append(
            f"Folded {counted(answers.repeats, 'repeated vote')} into their annotators' net preferences."
        )
    if len(answers.unit) and "" in compared.raters:
        notes.append("Votes that name no annotator are taken to come from different people.")
    if len(answers.unit) and not compared.names_tasks and not any(compared.clips):
        notes.append(
            "The votes name no task or clip, so all votes on two models are taken to be on the same videos."
        )
    if len(compared.raters) > MAX_PAIRED:
        notes.append(f"Cohen's κ is given among the {MAX_PAIRED} busiest annotators.")
    return notes


def _plain(value: Any) -> Any:
    """As `asdict`, but with lists, and without the deep copies that take seconds for a crowd."""
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return {name: _plain(item) for name, item in vars(value).items()} if hasattr(value, "__dict__") else value
