"""How accuracy by aspect depends on the thresholds, the number of frames and the guidelines' length."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from judging.judges import FIXED
from judging.models import Judge
from ranking.aspect_accuracy import AspectAccuracy, a_pair, a_single
from ranking.comparisons import Comparisons
from ranking.ratings import PAPER
from reports.aspect_results import Labelled, labelled, scale_notes
from reports.caveats import data_notes, judge_notes
from reports.cells import JUDGE, estimate, series
from reports.charts import Curves, Line, Panel
from reports.data import NothingToShow, ProjectData
from reports.document import Block, Column, Document, Figure, Kind, Table
from reports.items.aspect_accuracy import A_PAIR, A_SINGLE, LABELS, in_report
from reports.options import Options

__all__ = ["build", "in_report"]
THRESHOLDS = [
    PAPER,
    *(replace(PAPER, bad=bad) for bad in (0.3, 0.5)),
    *(replace(PAPER, good=good) for good in (0.7, 0.9)),
    *(replace(PAPER, margin=margin) for margin in (0.02, 0.1)),
]


def _thresholds(found: Labelled) -> Table:
    rows = [
        [name, each.bad, each.good, each.margin]
        + [estimate(measure(found.votes, rated, each)) for measure in (a_single, a_pair)]
        for name, rated in found.answers.items()
        if not isinstance(rated, Comparisons) and a_pair(found.votes, rated)
        for each in THRESHOLDS
    ]
    limits = {"bad": "Bad up to", "good": "Good from", "margin": "Level within"}
    columns = [JUDGE, *(Column(key, text, Kind.RANK) for key, text in limits.items()), A_SINGLE, A_PAIR]
    caption = (
        "A judge's first row has the paper's thresholds, which every other result uses. This costs no calls."
    )
    return Table("thresholds", "Thresholds", columns, rows, caption)


def _settings(judges: Sequence[Judge], whole: dict[str, AspectAccuracy]) -> list[Block]:
    """Judges that differ only in frames and guidelines make one family, named after its oldest."""
    families = defaultdict[str, list[Judge]](list)
    for judge in sorted((j for j in judges if j.aspects and not j.is_imported), key=lambda judge: judge.pk):
        same = (getattr(judge, field) for field in FIXED if field not in ("frames", "short_guidelines"))
        families[repr(list(same))] += [judge] * (judge.name in whole)
    rows, lines = [], []
    for family in filter(None, families.values()):
        for short, length in ((False, "full"), (True, "short")):
            members = sorted((j for j in family if j.short_guidelines == short), key=lambda j: j.frames)
            for judge in members:
                row = whole[judge.name]
                measures = estimate(row.a_single), estimate(row.a_pair)
                rows.append(
                    [judge.name, judge.mode, length, judge.frames, row.a_pair and row.a_pair.count, *measures]
                )
            if len(members) > 1:
                points = series("", [estimate(whole[judge.name].a_pair) for judge in members])
                frames = [judge.frames for judge in members]
                lines.append(
                    Line(f"{family[0].name}, {length}", frames, points.values, points.low, points.high)
                )
    columns = [
        JUDGE,
        Column("mode", "Mode"),
        Column("guidelines", "Guidelines"),
        Column("frames", "Frames", Kind.COUNT),
    ]
    hint = "For more rows, change a judge's frames or guidelines, and run the new version."
    chart = Curves([Panel(lines, "Frames of each video", "A_pair, with 95% interval")])
    return [
        Table("settings", "Frames and guidelines", [*columns, LABELS, A_SINGLE, A_PAIR], rows, hint=hint),
        *[Figure("frames", "Accuracy against frames", chart)] * bool(lines),
    ]


def build(data: ProjectData, options: Options) -> Document:
    judges = data.named_judges(options.judge)
    found = labelled(data, options, judges)
    whole = {row.judge: row for row in found.accuracies if row.aspect is None}
    blocks = [*_settings(judges, whole), _thresholds(found)]
    if not any(block.rows for block in blocks if isinstance(block, Table)):
        raise NothingToShow(
            "None of these judges rates clips or asks about aspects, so there is nothing to vary."
        )
    return Document(
        "Sweeps",
        found.human.options.but(judge=options.judge),
        f"Accuracy over all labels of {found.human.description}. Brackets are 95% intervals.",
        blocks=blocks,
        notes=data_notes(data, found.human.study) + judge_notes(data, judges) + scale_notes(data, judges),
    )
