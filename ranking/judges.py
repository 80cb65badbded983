"""The judge leaderboard: which judge's ranking and answers come closest to people's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ranking.accuracy import confident_share, pair_accuracy
from ranking.aspect_accuracy import AspectAccuracy
from ranking.aspects import aspect_rows
from ranking.ceiling import Ceiling, human_ceiling
from ranking.comparisons import Comparisons, Mask
from ranking.diagnosis import check_orders, repeat_notes
from ranking.errors import RankingError
from ranking.methods import Method, choose, resolve
from ranking.phrases import counted, listed
from ranking.reference import Correlation, Reference
from ranking.shares import Share, first_shares

MIN_MODELS = 8  # With fewer, rank correlations take too few values to order judges by.


@dataclass(frozen=True)
class JudgeResult:
    """A measure is None where the data cannot give it."""

    judge: str
    srcc: Correlation | None
    krcc: Correlation | None
    accuracy: Share | None
    decisive_accuracy: Share | None
    both_orders_accuracy: Share | None
    confident: Share | None
    first_share: Share | None  # Of decisive answers. Position bias shows as an interval that excludes ½.
    models: int  # Behind the correlations.
    tasks: int
    verdicts: int
    unanswered: int
    a_single: Share | None = None  # UVE's measures, over the labels of every aspect that is compared.
    a_pair: Share | None = None

    def document(self) -> dict[str, Any]:
        """Each measure as a number, with `_low` and `_high` beside it."""
        document: dict[str, Any] = {}
        for name, field in vars(self).items():
            if isinstance(field, str | int):
                document[name] = field
            else:
                values = (field.value, field.ci_low, field.ci_high) if field else (None, None, None)
                document |= dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
        return document | {"matched_votes": self.accuracy.count if self.accuracy else 0}


@dataclass(frozen=True)
class JudgeBoard:
    method: Method
    ordered_by: str  # "correlation" (SRCC + KRCC) or "accuracy".
    judges: tuple[JudgeResult, ...]  # Best first.
    ceiling: Ceiling | None
    notes: tuple[str, ...]
    aspects: tuple[AspectAccuracy, ...] = ()

    def __getitem__(self, judge: str) -> JudgeResult:
        for result in self.judges:
            if result.judge == judge:
                return result
        raise RankingError(f"{judge!r} is not among these judges.")

    def rows(self) -> list[dict[str, Any]]:
        """One dictionary a judge, as a DataFrame's constructor takes them."""
        return [result.document() for result in self.judges]

    def document(self) -> dict[str, Any]:
        return {
            "method": self.method.value,
            "stabilised": self.method is Method.PAPER,
            "ordered_by": self.ordered_by,
            "judges": self.rows(),
            "human_ceiling": self.ceiling and asdict(self.ceiling),
            "aspects": [row.document() for row in self.aspects],
            "notes": list(self.notes),
        }


def compare_judges(
    human: Comparisons,
    verdicts: Sequence[Comparisons],
    method: str = Method.POOLED,
    *,
    aspect: str | None = None,
    finished: Mask | None = None,
    scorers: Sequence[Callable[[Reference], JudgeResult]] = (),
) -> JudgeBoard:
    """Hold each rater in `verdicts` against the human votes. `finished` is as for `leaderboard`."""
    rows, notes = aspect_rows(human, aspect)
    reference = Reference(
        human.select(rows), choose(Method, method), None if finished is None else finished[rows]
    )
    if not reference.human.answered.any():
        raise RankingError("There are no human votes to compare the judges with.")
    # Judges that name aspects are held only to those that people were asked about.
    aspects = reference.human.aspects if any(reference.human.aspects) else None
    results = [assess(reference) for assess in scorers]
    for name, judge in by_judge(verdicts).items():
        if any(judge.aspects):
            judge = judge.only(aspects=aspects) if aspects else judge.select(aspect_rows(judge, None)[0])
        results.append(assess_judge(name, reference, judge))
    notes += repeat_notes(*verdicts)
    if not results:
        raise RankingError("There are no verdicts to compare with the human votes.")
    names_tasks = human.names_tasks and (bool(scorers) or any(part.names_tasks for part in verdicts))
    return judge_board(results, reference, names_tasks=names_tasks, notes=notes)


def assess_judge(name: str, reference: Reference, judge: Comparisons) -> JudgeResult:
    check_orders(judge)
    match, accuracy = reference.match(judge), pair_accuracy(reference.human, judge)
    rho, tau = match.correlations() if match else (None, None)
    answered = int(judge.answered.sum())
    return JudgeResult(
        judge=name,
        srcc=rho,
        krcc=tau,
        accuracy=accuracy.overall,
        decisive_accuracy=accuracy.decisive,
        both_orders_accuracy=accuracy.both_orders,
        confident=confident_share(judge),
        first_share=first_shares(judge)[0],
        models=len(match.models) if match else 0,
        tasks=len(match.tasks) if match else 0,
        verdicts=answered,
        unanswered=len(judge) - answered,
    )


def judge_board(
    results: Sequence[JudgeResult], reference: Reference, *, names_tasks: bool, notes: Iterable[str] = ()
) -> JudgeBoard:
    """Order judges that were assessed against this reference, and say what the reader should know."""
    notes, ranked = list(notes), [result for result in results if result.srcc]
    most = max((result.models for result in ranked), default=0)
    by_accuracy = most < MIN_MODELS and any(result.accuracy for result in results)
    if by_accuracy:
        notes.append(f"Below {MIN_MODELS} models SRCC and KRCC are coarse, so the order is by pair accuracy.")
    elif len({(result.models, result.tasks) for result in ranked}) > 1:
        notes.append("The judges share different tasks or models with people, so compare them with care.")

    def merit(result: JudgeResult) -> tuple[float, ...]:
        correlation = round(result.srcc.value + result.krcc.value, 9) if result.srcc and result.krcc else -3.0
        accuracy = result.accuracy.value if result.accuracy else -1.0
        # A perfect order of three models must not outrank a good order of twenty.
        return (
            (accuracy, correlation) if by_accuracy else (result.models >= MIN_MODELS, correlation, accuracy)
        )

    method = choose(Method, reference.method)
    if method is Method.PAPER:
        notes.append("People are scored by `consensus` and judges by `raven`. SRCC and KRCC are stabilised.")
    else:
        method = resolve(method, names_tasks=names_tasks, judges=True)
    ordered = tuple(sorted(results, key=merit, reverse=True))
    notes += _warnings(ordered)
    ordered_by = "accuracy" if by_accuracy else "correlation"
    return JudgeBoard(method, ordered_by, ordered, human_ceiling(reference), tuple(notes))


def by_judge(verdicts: Sequence[Comparisons]) -> dict[str, Comparisons]:
    parts: dict[str, list[Comparisons]] = {}
    for part in verdicts:
        for index, name in enumerate(part.raters):
            parts.setdefault(name, []).append(
                part if len(part.raters) == 1 else part.select(part.rater == index)
            )
    return {name: Comparisons.concat(parts[name]) for name in sorted(parts)}


def _warnings(results: Sequence[JudgeResult]) -> list[str]:
    notes = []
    if names := [result.judge for result in results if not result.srcc]:
        notes.append(f"No correlation for {listed(names)}: too few usable answers where people voted.")
    if names := [result.judge for result in results if not result.accuracy]:
        notes.append(
            f"No accuracy for {listed(names)}: no pair has the same task, models and clips as a human vote."
        )
    if unanswered := sum(result.unanswered for result in results):
        notes.append(
            f"{counted(unanswered, 'unanswered verdict')}: left out of the rankings, and wrong for accuracy."
        )
    return notes
