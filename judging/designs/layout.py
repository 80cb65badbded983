"""A run's clips and its judges' verdicts on them, numbered for the mathematics."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from accounts.errors import UserError
from catalog.files.labels import WINNERS
from catalog.models import Clip
from catalog.names import model_names
from judging.designs.stage import Stage
from judging.models import Gives
from judging.questions import Lineups
from judging.results import readings
from ranking.comparisons import Ints
from ranking.design.field import Field
from ranking.design.record import Record
from ranking.round_robin import Pair


@dataclass(frozen=True)
class Layout:
    lineups: Lineups
    names: list[str]  # Of the models, sorted as in every result.
    clips: Ints  # (lineups, models): their ids, or 0.
    field: Field

    def clip_pairs(self, lineup: int, pairs: Iterable[Pair]) -> list[list[int]]:
        return [self.clips[lineup, list(pair)].tolist() for pair in pairs]

    def record(self, judge: int, rows: pl.DataFrame) -> Record:
        """From the columns `clip_a`, `clip_b` and `outcome`. Pairs outside the lineups are left out."""
        lineup, model = np.nonzero(self.clips)
        places = pl.DataFrame({"lineup": lineup, "first": model, "clip_a": self.clips[lineup, model]})
        rows = rows.join(places, on="clip_a", maintain_order="left").join(
            places.rename({"first": "second", "clip_a": "clip_b"}),
            on=["lineup", "clip_b"],
            maintain_order="left",
        )
        return Record.of(rows.select(pl.lit(judge), "lineup", "first", "second", "outcome").to_numpy())


def lay_out(stage: Stage) -> tuple[Layout, Record]:
    """The verdicts come from every run that these judges have made."""
    design, project = stage.spec["design"], stage.project
    if scorers := [judge.name for judge in stage.judges if judge.gives != Gives.VERDICTS]:
        raise UserError(f"The design {design} chooses pairs, and {scorers[0]!r} scores single clips.")
    if by_aspect := [judge.name for judge in stage.judges if judge.aspects]:
        raise UserError(f"The design {design} ranks overall, and {by_aspect[0]!r} asks by aspect. Use full.")
    if len(stage.spec["lineups"]) > 1:
        raise UserError(f"The design {design} needs judges that take the same samples of each model.")
    (lineups,), shown = stage.spec["lineups"].values(), model_names(project)
    known = Clip.objects.filter(model__project=project).values_list("pk", "model")
    name_of = {clip: shown[model] for clip, model in known}
    names = sorted({name_of[clip] for _, clips in lineups for clip in clips if clip in name_of})
    column, ids = (
        {name: index for index, name in enumerate(names)},
        np.zeros((len(lineups), len(names)), np.int64),
    )
    for row, (_, clips) in enumerate(lineups):
        for clip in filter(name_of.__contains__, clips):
            ids[row, column[name_of[clip]]] = clip
    field = Field(ids > 0, np.unique([brief for brief, _ in lineups], return_inverse=True)[1])
    if not field.on_task.any():
        raise UserError("No task has clips from two models, so there is nothing to compare.")
    layout, verdicts = Layout(lineups, names, ids, field), Record.of([])
    for index, judge in enumerate(stage.judges):
        rows = readings(project, judge).filter(~pl.col("outdated"))
        outcome = pl.col("winner").cast(pl.Enum(WINNERS)).to_physical()
        verdicts += layout.record(index, rows.select("clip_a", "clip_b", outcome=outcome))
    return layout, verdicts
