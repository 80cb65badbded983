"""Leaderboards, agreement and judge tables in the terminal, for files and projects alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from vidjury.cli.output import Format, note, print_json, print_table

if TYPE_CHECKING:
    from ranking.agreement import Agreement
    from ranking.aspect_accuracy import AspectAccuracy
    from ranking.judges import JudgeBoard, JudgeResult
    from ranking.reference import Correlation
    from ranking.shares import Share
    from ranking.standings import Leaderboard, Standing

MISSING = "–"
MOST_ANNOTATORS = 30


def show_leaderboard(board: Leaderboard, format: Format) -> None:
    if format is Format.JSON:
        print_json(board.document())
        _notes(board.notes)
        return
    title = (
        f"Leaderboard{f' for {board.aspect}' if board.aspect else ''}: {board.method}, {board.votes:,} votes"
    )
    for number in range(1, len(board.groups) + 1):
        rows = [row for row in board.standings if row.group == number]
        cells = [_standing(board, row, below) for row, below in zip(rows, [*rows[1:], None], strict=True)]
        _table(title + (f", group {number}" if len(board.groups) > 1 else ""), cells)
    print(board.interval_note)
    print("Range: the ranks that a model may hold. ≈ marks one that cannot be told apart from the next.")
    _notes(board.notes)


def show_agreement(result: Agreement, format: Format) -> None:
    if format is Format.JSON:
        print_json(result.document())
        _notes(result.notes)
        return
    if result.alpha is None:
        print(f"Krippendorff's α is undefined: {result.undefined}.")
    else:
        interval = f"{result.ci_low:.3f} to {result.ci_high:.3f}"
        print(f"Krippendorff's α: {result.alpha:.3f} (95% interval {interval}, {result.units:,} units)")
    kappas = [(pair.kappa * pair.units, pair.units) for pair in result.cohen if pair.kappa is not None]
    mean_kappa = sum(k for k, _ in kappas) / sum(units for _, units in kappas) if kappas else None
    for label, value in {
        "α from model identity alone": _decimal(result.identity_alpha),
        "Raw agreement": _percent(result.raw_agreement),
        "Fleiss' κ": _decimal(result.fleiss_kappa),
        "Cohen's κ, mean by shared units": _decimal(mean_kappa),
        "Decisive votes for the left": _side(result.left_share),
    }.items():
        if value != MISSING:
            print(f"{label}: {value}")
    print()
    aspects = [
        {"Aspect": row.aspect, "Units": f"{row.units:,}", "α": _decimal(row.alpha)}
        | {"95% interval": MISSING if row.alpha is None else f"{row.ci_low:.3f} to {row.ci_high:.3f}"}
        | {"Fleiss' κ": _decimal(row.fleiss_kappa), "Raw": _percent(row.raw_agreement)}
        for row in result.aspects
    ]
    _table("Aspects", aspects)
    busiest = sorted(result.annotators, key=lambda row: -row.votes)[:MOST_ANNOTATORS]
    annotators = [
        {"Annotator": row.annotator, "Votes": f"{row.votes:,}", "Agrees": _percent(row.raw_agreement)}
        | {"α without": _decimal(row.alpha_without), "Left": _side(row.left_share)}
        for row in busiest
    ]
    _table("Annotators", annotators)
    if len(busiest) < len(result.annotators):
        print(
            f"These are the busiest {len(busiest)} of {len(result.annotators):,}; --format json has them all."
        )
    _side_legend([result.left_share, *(row.left_share for row in busiest)])
    _notes(result.notes)


def show_judges(board: JudgeBoard, format: Format) -> None:
    if format is Format.JSON:
        print_json(board.document())
        _notes(board.notes)
        return
    order = "pair accuracy" if board.ordered_by == "accuracy" else "SRCC + KRCC"
    _table(
        f"Judges against people: {board.method}, ordered by {order}", [_judge(row) for row in board.judges]
    )
    if ceiling := board.ceiling:
        how = "each annotator against the rest" if ceiling.scheme == "each" else "half against half"
        print(
            f"Human ceiling ({how}): SRCC {_decimal(ceiling.srcc)}, KRCC {_decimal(ceiling.krcc)}, "
            f"accuracy {_percent(ceiling.accuracy)}."
        )
    _table("By aspect", [_aspect(row) for row in board.aspects])
    print("Brackets hold 95% intervals. First: the share of decisive answers for the video shown first.")
    _side_legend(row.first_share for row in board.judges)
    _notes(board.notes)


def _standing(board: Leaderboard, row: Standing, below: Standing | None) -> dict[str, str]:
    above = MISSING
    if below:
        chance = board.probability_above(row.model, below.model) or 0.0
        above = ">99%" if chance > 0.99 else f"{chance:.0%}"
        above += " ≈" * (below.model in row.not_separated_from)
    cells = {
        "Rank": str(row.rank),
        "Model": row.model,
        "Elo": f"{row.elo:.0f}",
        "95% interval": f"{row.ci_low:.0f} to {row.ci_high:.0f}",
        "Range": str(row.rank_low) + (f"–{row.rank_high}" if row.rank_high > row.rank_low else ""),
        "Above next": above,
        "Votes": f"{row.votes:,}",
        "Unanswered": f"{row.unanswered:,}" if row.unanswered else MISSING,
    }
    if board.paper_method not in (None, board.method):
        cells[str(board.paper_method)] = f"{row.paper_elo:.0f}"
    elif row.task_mean is not None:
        cells["Mean − SD"] = f"{row.task_mean:.0f} − {row.task_sd:.0f}"
    return cells


def _judge(row: JudgeResult) -> dict[str, str]:
    return {
        "Judge": row.judge,
        "SRCC": _correlation(row.srcc),
        "KRCC": _correlation(row.krcc),
        "Accuracy": _percent(row.accuracy.value if row.accuracy else None),
        "Confident": _percent(row.confident.value if row.confident else None),
        "First": _side(row.first_share),
        "Models": str(row.models or MISSING),
        "Unanswered": f"{row.unanswered:,}" if row.unanswered else MISSING,
    }


def _aspect(row: AspectAccuracy) -> dict[str, str]:
    return {
        "Judge": row.judge,
        "Aspect": "all" if row.aspect is None else row.aspect or "overall",
        "Labels": f"{row.a_pair.count if row.a_pair else 0:,}",
        "A_single": _share(row.a_single),
        "By chance": _percent(row.single_chance),
        "A_pair": _share(row.a_pair),
        "Balanced": _share(row.a_pair_balanced),
        "Chance": _percent(row.pair_chance),
        "People": _share(row.people),
    }


def _share(share: Share | None) -> str:
    return f"{share.value:.1%} [{share.ci_low:.0%}, {share.ci_high:.0%}]" if share else MISSING


def _table(title: str, rows: Sequence[Mapping[str, str]]) -> None:
    """Columns with nothing in them are left out."""
    if rows:
        header = [name for name in rows[0] if any(row[name] != MISSING for row in rows)]
        print_table(title, header, ([row[name] for name in header] for row in rows))


def _decimal(value: float | None) -> str:
    return MISSING if value is None else f"{value:.3f}"


def _percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:.1%}"


def _correlation(measure: Correlation | None) -> str:
    return f"{measure.value:.3f} [{measure.ci_low:.2f}, {measure.ci_high:.2f}]" if measure else MISSING


def _side(share: Share | None) -> str:
    return _percent(share.value) + " *" * share.excludes(0.5) if share else MISSING


def _side_legend(shares: Iterable[Share | None]) -> None:
    if any(share and share.excludes(0.5) for share in shares):
        print("* The 95% interval excludes 50%: a bias for one side, if sides were assigned at random.")


def _notes(notes: Iterable[str]) -> None:
    for text in notes:
        note(f"Note: {text}")
