"""The Python API: leaderboards, agreement and judge comparison from a path, rows or a DataFrame.

Bad input raises a `ValueError` whose message names the row and the cause.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from accounts.errors import UserError
from catalog.files.rated_votes import rate_votes
from catalog.files.sources import Source, source_path
from catalog.files.votes import load_votes, to_comparisons
from ranking import agreement as annotator_agreement
from ranking.agreement import Agreement
from ranking.aspect_accuracy import Answers, aspect_accuracies
from ranking.aspects import measures_amount, named_aspect
from ranking.comparisons import Comparisons, Outcome
from ranking.errors import RankingError
from ranking.judges import JudgeBoard, by_judge, compare_judges
from ranking.leaderboard import leaderboard
from ranking.methods import Bootstrap, Method
from ranking.phrases import listed
from ranking.standings import Leaderboard
from vidjury.scorer_files import Scorer, read_if_scores, readable_twice

Renames = Mapping[str, str] | None


def rank(
    votes: Source,
    *,
    method: str = Method.POOLED,
    both_orders: bool = False,
    bootstrap: str = Bootstrap.TASKS,
    aspect: str | None = None,
    raters: Sequence[str] | None = None,
    columns: Renames = None,
    labels: Renames = None,
) -> Leaderboard:
    """Rank the models, with 95% intervals.

    `raters` keeps only those annotators or judges. `columns` maps our column names to yours, and `labels`
    maps your winner labels to ours.
    """
    comparisons, notes = _read(votes, both_orders, columns, labels)
    board = leaderboard(_of_raters(comparisons, raters), method, aspect=aspect, bootstrap=bootstrap)
    return replace(board, notes=(*notes, *board.notes))


def agreement(
    votes: Source, *, aspect: str | None = None, columns: Renames = None, labels: Renames = None
) -> Agreement:
    """Krippendorff's α with its interval, the κs, and each annotator's part."""
    comparisons, notes = _read(votes, False, columns, labels)
    result = annotator_agreement.agreement(comparisons, aspect=aspect)
    return replace(result, notes=(*notes, *result.notes))


def alpha_matrix(
    votes: Source, *, aspect: str | None = None, columns: Renames = None, labels: Renames = None
) -> tuple[list[str], list[list[str]]]:
    """The header and rows of the table of units and annotators that α is computed from."""
    return annotator_agreement.alpha_matrix(_read(votes, False, columns, labels)[0], aspect=aspect)


def compare(
    human: Source,
    *judges: Source,
    method: str = Method.POOLED,
    both_orders: bool = False,
    aspect: str | None = None,
    columns: Renames = None,
    labels: Renames = None,
    judge_columns: Renames = None,
    judge_labels: Renames = None,
) -> JudgeBoard:
    """Hold each judge against the human votes. A source with no `judge` column is one judge, named after it.

    A source holds verdicts on pairs, or scores of single clips.
    `both_orders` is about the judges. They are read with `columns` and `labels` unless given their own.
    """
    votes = load_votes(human, columns=columns, labels=labels)
    people, notes = to_comparisons(votes.frame, votes.both_orders), list(votes.notes)
    verdicts, scorers = [], []
    for source, name in zip(map(readable_twice, judges), _judge_names(judges), strict=True):
        try:
            part, more = _read(source, both_orders, judge_columns or columns, judge_labels or labels, name)
            verdicts.append(_matched_by_clips(people, part))
        except UserError:
            if not (found := read_if_scores(source, judge_columns or columns or {})):
                raise
            scores, more = found
            scorers.append(Scorer(name, scores, votes.prompts()))
        notes += more
    board = compare_judges(people, verdicts, method, aspect=aspect, scorers=[each.assess for each in scorers])
    board = _by_aspect(board, people.only(aspects=named_aspect(people, aspect)), verdicts, scorers)
    return replace(board, notes=(*dict.fromkeys(notes), *board.notes))


def _matched_by_clips(people: Comparisons, judge: Comparisons) -> Comparisons:
    """Where two files name the same clips but none of the same tasks, the clips alone match their pairs."""
    if set(judge.tasks) & set(people.tasks) or not set(filter(None, judge.clips)) & set(people.clips):
        return judge
    return replace(judge, tasks=("",), task=np.zeros_like(judge.task))


def _by_aspect(
    board: JudgeBoard, people: Comparisons, verdicts: Sequence[Comparisons], scorers: Sequence[Scorer]
) -> JudgeBoard:
    """Adds A_single and A_pair. On plain votes and verdicts, A_pair is the accuracy and says nothing new."""
    if not (
        scorers or any(people.aspects) or np.isin(people.outcome, [Outcome.BOTH_GOOD, Outcome.BOTH_BAD]).any()
    ):
        return replace(board, judges=tuple(replace(each, a_pair=each.accuracy) for each in board.judges))
    answers: dict[str, Answers] = {**by_judge(verdicts)}
    for scorer in scorers:
        if scorer.name in answers:
            raise RankingError(f"Two judges are named {scorer.name!r}. Rename the scores file.")
        answers[scorer.name] = rate_votes(people, scorer.scores, scorer.prompts)
    rows = aspect_accuracies(people, answers)
    whole = {row.judge: row for row in rows if row.aspect is None}
    judges = [
        replace(j, a_single=whole[j.judge].a_single, a_pair=whole[j.judge].a_pair) for j in board.judges
    ]
    partial = [
        f"{row.judge} answers {row.a_pair.count:,} of the {row.labels:,} labels. The others are left out."
        for row in whole.values()
        if row.a_pair and row.a_pair.count < row.labels
    ]
    amounts = len(people.aspects) > 1 and any(map(measures_amount, people.aspects))
    notes = (*board.notes, *["A_single and A_pair take the labels on amounts too."] * amounts, *partial)
    return replace(board, judges=tuple(judges), aspects=tuple(rows), notes=notes)


def _read(
    source: Source, both_orders: bool, columns: Renames, labels: Renames, unnamed: str = ""
) -> tuple[Comparisons, list[str]]:
    votes = load_votes(source, columns=columns, labels=labels)
    frame = votes.frame.with_columns(pl.col("rater").replace("", unnamed)) if unnamed else votes.frame
    return to_comparisons(frame, both_orders or votes.both_orders), list(votes.notes)


def _of_raters(comparisons: Comparisons, raters: Sequence[str] | None) -> Comparisons:
    wanted = [raters] if isinstance(raters, str) else raters or None
    if unknown := [name for name in wanted or () if name not in comparisons.raters]:
        known = listed([name for name in comparisons.raters if name], 20) or "nobody"
        raise RankingError(f"No votes are by {listed(unknown)}. The votes name {known}.")
    return comparisons.only(raters=wanted)


def _judge_names(sources: Sequence[Source]) -> list[str]:
    """A file's stem, or its whole path where two share one."""
    paths = [source_path(source) for source in sources]
    stems = Counter(path.stem for path in paths if path)
    return [
        f"judge-{number}" if path is None else path.stem if stems[path.stem] == 1 else str(path)
        for number, path in enumerate(paths, 1)
    ]
