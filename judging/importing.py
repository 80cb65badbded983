"""Judges from a file of verdicts or scores."""

from collections.abc import Mapping

import polars as pl

from accounts.errors import UserError
from accounts.models import Project
from catalog.clips import open_model
from catalog.linking import link
from judging.imported import store_imported
from judging.models import Judge

MAX_JUDGES = 100


def import_verdicts(
    project: Project,
    name: str,
    verdicts: pl.DataFrame,
    prompts: Mapping[str, str],
    *,
    source: str,
    both_orders: bool,
) -> tuple[list[Judge], bool]:
    """One judge or, where the file names several, one for each as NAME/JUDGE. Also says if any is new."""
    if verdicts["rater"].n_unique() > MAX_JUDGES:
        raise UserError(
            f"{source} names more than {MAX_JUDGES} judges. If they are people, import it as votes. "
            "To make them one judge, pass --column judge=."
        )
    if both_orders and not share_in_both_orders(verdicts):
        raise UserError(f"{source} has no pair in both orders. Import it without --both-orders.")
    verdicts = link(project, verdicts, ("_a", "_b"), prompts).select(verdicts.columns)
    parts = verdicts.sort("rater", maintain_order=True).partition_by("rater")
    judges = {f"{name}/{part['rater'][0]}" if len(parts) > 1 else name: part for part in parts}
    return _store(project, judges, source, both_orders=both_orders)


def import_scores(
    project: Project, name: str, scores: pl.DataFrame, *, source: str, ratings: bool = False
) -> tuple[list[Judge], bool]:
    scores = link(project, scores, ("",), {}).select(scores.columns)
    if len(unknown := scores.filter(model="")):
        raise UserError(
            f"{source}: the video {unknown['clip'][0]!r} is not one clip of this project, and its path names "
            "no model. Import the clips first, or add the columns task and model."
        )
    return _store(project, {name: scores}, source, ratings=ratings)


def share_in_both_orders(verdicts: pl.DataFrame) -> float:
    """The share of rows whose judge also saw that pair the other way round."""
    same = ["task", "aspect", "rater"]
    swapped = verdicts.select(*same, model_a="model_b", model_b="model_a")
    return len(verdicts.join(swapped, on=swapped.columns, how="semi")) / len(verdicts)


def _store(
    project: Project, frames: Mapping[str, pl.DataFrame], source: str, **kind: bool
) -> tuple[list[Judge], bool]:
    """Each judge is a short transaction of its own, and a failure takes back those before it."""
    stored: list[tuple[Judge, bool]] = []
    try:
        for name, frame in frames.items():
            stored.append(store_imported(project, name, frame, source=source, **kind))
    except BaseException:
        Judge.objects.filter(pk__in=[judge.pk for judge, is_new in stored if is_new]).delete()
        raise
    # As rows of the catalog, the models can be merged, hidden and matched to a reference.
    columns = [column for frame in frames.values() for column in frame.select("^model.*$")]
    if is_new := any(is_new for _, is_new in stored):
        for model in pl.concat(column.unique() for column in columns).unique().sort():
            open_model(project, model)
    return [judge for judge, _ in stored], is_new
