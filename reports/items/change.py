"""What changed from one model to another, aspect by aspect."""

from collections.abc import Iterator

import polars as pl

from accounts.errors import UserError
from ranking.aspects import measures_amount
from ranking.ratings import mean_interval
from reports.aspect_results import ASPECT, aspect_source, boards, label, ratings, source_notes
from reports.cells import series
from reports.charts import Intervals
from reports.data import NothingToShow, ProjectData, named
from reports.document import Cell, Column, Document, Figure, Kind, Table
from reports.options import Options
from reports.selection import Selection

Change = tuple[str, float, float, Cell, int | None]  # The aspect, both scores, the gap, and the shared tasks.


def in_report(data: ProjectData, options: Options) -> list[Options]:
    return []  # A report cannot know which two models its reader cares about.


def _in_ratings(chosen: Selection, model: str, against: str) -> Iterator[Change]:
    for aspect, frame in ratings(chosen).items():
        new, old = (
            frame.filter(model=name).group_by("task").agg(pl.col("score").mean()) for name in (model, against)
        )
        if len(both := new.join(old, on="task").sort("task")):
            after, before = both["score"].to_numpy(), both["score_right"].to_numpy()
            yield aspect, before.mean(), after.mean(), Cell(*mean_interval(after - before, -1, 1)), len(both)


def _in_elo(chosen: Selection, model: str, against: str) -> Iterator[Change]:
    for aspect, board in boards(chosen).items():
        if {model, against} <= set(board.models) and (ends := board.gap_interval(model, against)):
            before, after = board[against].elo, board[model].elo
            yield aspect, before, after, Cell(after - before, *ends), None


def _reading(aspect: str, gap: Cell) -> str:
    up, down = ("more", "less") if measures_amount(aspect) else ("better", "worse")
    return "unclear" if gap.low is None or gap.low <= 0 <= gap.high else up if gap.value > 0 else down


def build(data: ProjectData, options: Options) -> Document:
    chosen = aspect_source(data, options).but(aspect="")
    if rated := chosen.gives_scores:
        models = sorted({model for frame in ratings(chosen).values() for model in frame["model"].unique()})
    else:
        models = sorted({model for board in boards(chosen).values() for model in board.models})
    if len(models) < 2:
        raise NothingToShow(f"Only one model has ratings from {chosen.description}.")
    model, against = (name and named(name, models, "model") for name in (options.model, options.against))
    model = model or next(name for name in reversed(models) if name != against)
    against = against or next(name for name in models if name != model)
    if model == against:
        raise UserError("A change takes two different models: `model` is the new one, and `against` the old.")
    changes = list((_in_ratings if rated else _in_elo)(chosen, model, against))
    kind, unit = (Kind.RATIO, "mean rating") if rated else (Kind.ELO, "Elo")
    columns = [
        ASPECT,
        Column("before", against, kind),
        Column("after", model, kind),
        Column("change", "Change", Kind.RATIO if rated else Kind.GAP, interval=True),
        Column("reading", f"{model} is"),
        Column("tasks", "Shared tasks", Kind.COUNT),
    ]
    rows = [
        [label(aspect), old, new, gap, _reading(aspect, gap), tasks]
        for aspect, old, new, gap, tasks in changes
    ]
    caption = (
        "Brackets are 95% intervals, each on its own: among 20 unchanged aspects, one would look changed."
    )
    points = series("Change", [gap for *_, gap, _ in changes])
    chart = Intervals(
        [label(each[0]) for each in changes], [points], f"Change in {unit}, with 95% interval", 0
    )
    return Document(
        f"From {against} to {model}",
        chosen.options.but(model=model, against=against),
        f"The change in {unit}, from {chosen.description}."
        + " Only tasks with both models' clips count." * rated,
        blocks=[
            *[Figure("change", "Change by aspect", chart)] * bool(rows),
            Table("change", "Aspects", columns, rows, caption),
        ],
        notes=source_notes(chosen) + ["Nothing links these two models on any aspect."] * (not rows),
        choices={"model": models, "against": models},
    )
