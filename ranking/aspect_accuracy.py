"""UVE's A_single and A_pair: how often a judge gives people's label, aspect by aspect."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ranking.accuracy import pair_accuracy, peer_accuracy
from ranking.aspects import measures_amount
from ranking.comparisons import Comparisons, Floats, Mask, Outcome
from ranking.keys import count_by
from ranking.ratings import PAPER, Thresholds, pair_chances, pair_choices, single_chances, single_credits
from ranking.shares import Share, clustered_share

Rated = Floats  # (2, votes): a judge's ratings of each vote's two clips, NaN where it has none.
Answers = Comparisons | Rated


@dataclass(frozen=True)
class AspectAccuracy:
    """A measure is None where the data cannot give it."""

    judge: str
    aspect: str | None  # None for all labels together.
    labels: int  # That people gave, whether or not the judge answered them.
    a_single: Share | None
    a_pair: Share | None
    a_pair_balanced: Share | None
    single_chance: float | None  # These two are what random ratings, or random choices, would get.
    pair_chance: float
    people: Share | None  # How often another annotator of the pair gave the same label.

    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = {}
        for name, value in vars(self).items():
            if name.startswith("a_") or name == "people":
                parts = (
                    (value.value, value.ci_low, value.ci_high, value.count) if value else (None,) * 3 + (0,)
                )
                document |= {
                    name + end: p for end, p in zip(("", "_low", "_high", "_count"), parts, strict=True)
                }
            else:
                document[name] = value
        return document


def a_single(human: Comparisons, rated: Rated, limits: Thresholds = PAPER) -> Share | None:
    credits = single_credits(human.outcome, rated[0], rated[1], limits)
    known = ~np.isnan(credits)
    return clustered_share(credits[known], human.task[known])


def a_pair(human: Comparisons, answers: Answers, limits: Thresholds = PAPER) -> Share | None:
    """Ratings become choices first. Where people could only say tie, both good and both bad are one."""
    if isinstance(answers, Comparisons):
        return pair_accuracy(human, answers).overall if len(human) and len(answers) else None
    choice = pair_choices(answers[0], answers[1], limits)
    right = (choice == human.outcome) | ((human.outcome == Outcome.TIE) & (choice > Outcome.TIE))
    known = human.answered & (choice != Outcome.UNANSWERED)
    return clustered_share(right[known].astype(float), human.task[known])


def balanced(human: Comparisons) -> Mask:
    """In each aspect, preferences are thinned at random to the count of the commonest level label."""
    counts = count_by(human.aspect, human.outcome, len(human.aspects), len(Outcome))
    most = counts[:, Outcome.TIE : Outcome.UNANSWERED].max(axis=1)
    # Drawn over a fixed order, so that the order of a file's rows changes nothing.
    columns = human.rater, human.second_clip, human.first_clip, human.second, human.first, human.task
    lot = np.empty(len(human))
    lot[np.lexsort((human.outcome, human.aspect, *columns))] = np.random.default_rng(0).random(len(human))
    kind = human.aspect * len(Outcome) + human.outcome
    order = np.lexsort((lot, kind))
    place = np.empty(len(human), np.int64)
    place[order] = np.arange(len(human)) - np.searchsorted(kind[order], kind[order])
    return human.answered & (place < most[human.aspect])


def aspect_accuracies(human: Comparisons, judges: Mapping[str, Answers]) -> list[AspectAccuracy]:
    """For each judge, all labels together and then, if there are several, each aspect that it answered."""
    parts: dict[str | None, Mask] = {None: human.answered}
    if len(human.aspects) > 1:
        parts |= {name: human.answered & (human.aspect == i) for i, name in enumerate(human.aspects)}
    if not any(human.aspects):
        judges = {name: _on_quality(answers) for name, answers in judges.items()}
    even = balanced(human)
    said = set(np.unique(human.outcome))
    four_way = said & {Outcome.BOTH_GOOD, Outcome.BOTH_BAD} or (
        any(human.aspects) and Outcome.TIE not in said
    )
    found: dict[str, list[AspectAccuracy]] = {name: [] for name in judges}
    for aspect, rows in parts.items():
        labels, thinned = human.select(rows), human.select(rows & even)
        people = peer_accuracy(labels) if len(labels) and any(labels.raters) else None
        for name, answers in judges.items():
            own, own_thinned = (_part(answers, each, aspect) for each in (rows, rows & even))
            single, single_chance, pair_chance = None, None, 1 / 4 if four_way else 1 / 3
            if (pair := a_pair(labels, own)) and not isinstance(own, Comparisons):
                rated = labels.outcome[~np.isnan(own).any(axis=0)]
                single, pair_chance = a_single(labels, own), float(pair_chances(rated).mean())
                single_chance = float(np.nanmean(single_chances(rated))) if single else None
            if pair or aspect is None:
                measures = single, pair, a_pair(thinned, own_thinned), single_chance, pair_chance, people
                found[name].append(AspectAccuracy(name, aspect, len(labels), *measures))
    return [row for rows_of_judge in found.values() for row in rows_of_judge]


def _on_quality(answers: Answers) -> Answers:
    if not isinstance(answers, Comparisons):
        return answers
    return answers.only(aspects=[name for name in answers.aspects if not measures_amount(name)])


def _part(answers: Answers, rows: Mask, aspect: str | None) -> Answers:
    if not isinstance(answers, Comparisons):
        return answers[:, rows]
    return answers.only(aspects=[aspect]) if aspect is not None and any(answers.aspects) else answers
