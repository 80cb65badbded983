"""Judges from a file of verdicts or scores."""

from collections.abc import Mapping

import polars as pl

from accounts.errors import UserError
from accounts.models import Project
from catalog.linking import link
from judging.imported import CLIP_IDS, pack, store_imported, store_judges
from judging.models import Judge

MAX_JUDGES = 100
ASKED = ("task", "aspect", "rater")
MOST_PAIRS = 0.8  # A run that was cut short, or lost some replies, leaves pairs in one order.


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
    verdicts = link(project, verdicts, ("_a", "_b"), prompts).select(*verdicts.columns, CLIP_IDS)
    parts = verdicts.sort("rater", maintain_order=True).partition_by("rater")
    judges = {f"{name}/{part['rater'][0]}" if len(parts) > 1 else name: part for part in parts}
    packed = {name: pack(part, both_orders or _is_in_both_orders(part)) for name, part in judges.items()}
    stored = store_judges(project, packed, source)
    return [judge for judge, _ in stored], any(is_new for _, is_new in stored)


def import_scores(
    project: Project, name: str, scores: pl.DataFrame, *, source: str, ratings: bool = False
) -> tuple[list[Judge], bool]:
    scores = link(project, scores, ("",), {}).select(*scores.columns, CLIP_IDS)
    if len(unknown := scores.filter(model="")):
        raise UserError(
            f"{source}: the video {unknown['clip'][0]!r} is not one clip of this project, and its path names "
            "no model. Import the clips first, or add the columns task and model."
        )
    judge, is_new = store_imported(project, name, scores, source=source, ratings=ratings)
    return [judge], is_new


def share_in_both_orders(verdicts: pl.DataFrame) -> float:
    """The share of rows whose judge also saw that pair the other way round."""
    swapped = verdicts.select(*ASKED, model_a="model_b", model_b="model_a", clip_a="clip_b", clip_b="clip_a")
    return len(verdicts.join(swapped, on=swapped.columns, how="semi")) / len(verdicts)


def _is_in_both_orders(verdicts: pl.DataFrame) -> bool:
    """Repeats with random sides would also reach both orders, but not without repeating one."""
    repeats = verdicts.select(*ASKED, "model_a", "model_b", "clip_a", "clip_b").is_duplicated()
    return not repeats.any() and share_in_both_orders(verdicts) >= MOST_PAIRS
