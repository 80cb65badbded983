"""Each model over the aspects: its mean rating, or its Elo where pairs were compared."""

import math
from dataclasses import dataclass

import polars as pl

from ranking.elo import ELO_CENTRE
from ranking.phrases import counted
from ranking.ratings import mean_interval
from reports.aspect_results import ASPECT, aspect_source, boards, label, ratings, source_notes
from reports.aspect_results import each_aspect_source as in_report
from reports.cells import MODEL, RANK, TASKS, estimate, series
from reports.charts import HeatMap, Intervals
from reports.data import ProjectData, named
from reports.document import Cell, Column, Document, Figure, Kind, Table
from reports.options import Options
from reports.selection import Selection

__all__ = ["build", "in_report"]


@dataclass(frozen=True)
class Place:
    score: Cell
    rank: int
    tasks: int


Profiles = dict[str, dict[str, Place]]  # By aspect, and then by model.


def _by_rating(chosen: Selection) -> Profiles:
    profiles: Profiles = {}
    for aspect, frame in ratings(chosen).items():
        by_task = frame.group_by("model", "task").agg(pl.col("score").mean()).sort("model", "task")
        values = {part["model"][0]: part["score"].to_numpy() for part in by_task.partition_by("model")}
        cells = {model: Cell(*mean_interval(scores, 0, 1)) for model, scores in values.items()}
        profiles[aspect] = {
            model: Place(
                cell, 1 + sum(other.value > cell.value for other in cells.values()), len(values[model])
            )
            for model, cell in cells.items()
        }
    return profiles


def _is_uneven(frame: pl.DataFrame) -> bool:
    return frame.n_unique(["task", "model"]) < frame["task"].n_unique() * frame["model"].n_unique()


def _by_elo(chosen: Selection) -> tuple[Profiles, list[str]]:
    """Models that no vote links to the largest group have no score on its scale."""
    profiles, notes = Profiles(), []
    for aspect, board in boards(chosen).items():
        linked = max(board.groups, key=lambda group: len(group.models)).models
        rows = [row for row in board.standings if row.model in linked]
        profiles[aspect] = {row.model: Place(estimate(row, "elo"), row.rank, row.tasks) for row in rows}
        if apart := len(board.standings) - len(rows):
            notes.append(f"{label(aspect)}: left out {counted(apart, 'model')} that never met the others.")
    return profiles, notes


def build(data: ProjectData, options: Options) -> Document:
    chosen = aspect_source(data, options).but(aspect="")
    rated = chosen.gives_scores
    profiles, notes = (_by_rating(chosen), []) if rated else _by_elo(chosen)
    ranked = (sorted(places, key=lambda model: (places[model].rank, model)) for places in profiles.values())
    models = list(dict.fromkeys(model for order in ranked for model in order))
    model = named(options.model, models, "model") if options.model else models[0]
    score = Column(
        "score", "Mean rating" if rated else "Elo", Kind.RATIO if rated else Kind.ELO, interval=True
    )
    if rated and any(map(_is_uneven, ratings(chosen).values())):
        notes.append(
            "Models were rated on different tasks. The change between two uses only those they share."
        )
    how = "Overall is the mean of the aspects of quality." if rated else "Each aspect is fitted on its own."
    own = {aspect: places[model] for aspect, places in profiles.items() if model in places}
    points = Intervals(
        list(map(label, own)),
        [series(model, [place.score for place in own.values()])],
        f"{score.label}, with 95% interval",
        None if rated else ELO_CENTRE,
    )
    one = [[_aspect_cell(chosen, aspect), p.score, p.rank, p.tasks or None] for aspect, p in own.items()]
    every = [
        [name, aspect, place.score, place.rank, place.tasks or None]
        for name in models
        for aspect, places in profiles.items()
        if (place := places.get(name))
    ]
    return Document(
        "Profiles",
        chosen.options.but(model=options.model and model),
        f"{counted(len(models), 'model')} on {counted(sum(map(bool, profiles)), 'aspect')}, "
        f"from {chosen.description}. {how} Intervals treat tasks as the sample.",
        blocks=[
            *_all_models(chosen, profiles, models, score),
            Table(
                "profiles",
                "Every score with its interval:",
                [MODEL, ASPECT, score, RANK, TASKS],
                every,
                download_only=True,
            ),
            Figure("model", f"The profile of {model}", points),
            Table("model", f"{model} by aspect", [ASPECT, score, RANK, TASKS], one),
        ],
        notes=[*source_notes(chosen), *notes],
        choices={"model": ["", *models]},
    )


def _aspect_cell(chosen: Selection, aspect: str) -> Cell:
    return Cell(label(aspect), link=chosen.link("leaderboard", aspect=aspect))


def _all_models(
    chosen: Selection, profiles: Profiles, models: list[str], score: Column
) -> list[Figure | Table]:
    values = [
        [p[model].score.value if model in p else math.nan for model in models] for p in profiles.values()
    ]
    if chosen.gives_scores:
        shown, scale, limits = (
            [[100 * value for value in row] for row in values],
            "Mean rating × 100",
            (0.0, 100.0),
        )
    else:
        reach = 100 * math.ceil(
            max(abs(v - ELO_CENTRE) for row in values for v in row if v == v) / 100 + 1e-9
        )
        shown, scale, limits = values, "Elo", (ELO_CENTRE - reach, ELO_CENTRE + reach)
    columns = [ASPECT, *(Column(f"score of {model}", model, score.kind) for model in models)]
    rows = [[_aspect_cell(chosen, aspect), *row] for aspect, row in zip(profiles, values, strict=True)]
    return [
        Figure(
            "models", "Models × aspects", HeatMap(list(map(label, profiles)), models, shown, scale, limits)
        ),
        Table("models", score.label, columns, rows, hint="An aspect leads to its own leaderboard."),
    ]
