"""A_single and A_pair of each judge on each aspect, beside chance and people (UVE, tables 4 and 5)."""

from collections.abc import Iterator

from catalog.aspects.finding import in_order
from ranking.aspect_accuracy import AspectAccuracy
from ranking.phrases import counted
from reports.aspect_results import ASPECT, aspect_studies, label, labelled, scale_notes
from reports.caveats import data_notes, judge_notes
from reports.cells import JUDGE, estimate, series
from reports.charts import Intervals
from reports.data import ProjectData
from reports.document import Cell, Column, Document, Figure, Kind, Table
from reports.judge_boards import judge_label
from reports.options import Options

MOST_SERIES = 5
LABELS = Column("labels", "Labels", Kind.COUNT)
A_SINGLE = Column("a_single", "A_single", Kind.SHARE, interval=True)
A_PAIR = Column("a_pair", "A_pair", Kind.SHARE, interval=True)
MEASURES = [
    LABELS,
    A_SINGLE,
    Column("single_chance", "By chance", Kind.SHARE),
    A_PAIR,
    Column("a_pair_balanced", "On the balanced subset", Kind.SHARE, interval=True),
    Column("pair_chance", "Chance", Kind.SHARE),
    Column("people", "People", Kind.SHARE, interval=True),
]
CAPTION = (
    "Brackets are 95% intervals. A_single holds two ratings against a label; A_pair holds a choice against "
    "it, which a rating judge makes from its two ratings. In the balanced subset, preferences are no "
    "commoner than level labels. People: how often another annotator of the pair gave the same label."
)


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    studies = [data.study(options.study).name] if options.study else data.studies
    return (options.but(study=name) for name in aspect_studies(data) if name in studies)


def _measures(row: AspectAccuracy) -> list[object]:
    single, pair, balanced, people = map(
        estimate, (row.a_single, row.a_pair, row.a_pair_balanced, row.people)
    )
    return [
        row.a_pair and row.a_pair.count,
        single,
        row.single_chance,
        pair,
        balanced,
        row.pair_chance,
        people,
    ]


def build(data: ProjectData, options: Options) -> Document:
    judges = data.named_judges(options.judge)
    found = labelled(data, options, judges)
    whole = [row for row in found.accuracies if row.aspect is None]
    whole.sort(key=lambda row: -estimate(row.a_pair).value)
    names = {row.judge: judge_label(data.judges[row.judge]) for row in whole}
    parts = {(row.aspect, row.judge): row for row in found.accuracies}
    aspects = in_order({row.aspect for row in found.accuracies if row.aspect is not None})
    each = [[label(a), names[j], *_measures(parts[a, j])] for a in aspects for j in names if (a, j) in parts]
    figures = []
    for column in (A_SINGLE, A_PAIR) if aspects else ():
        points = [
            series(names[judge], [_cell(parts.get((aspect, judge)), column.key) for aspect in aspects])
            for judge in [row.judge for row in whole if getattr(row, column.key)][:MOST_SERIES]
        ]
        chances = {row.pair_chance if column is A_PAIR else row.single_chance for row in found.accuracies} - {
            None
        }
        chance = chances.pop() if len(chances) == 1 else None  # For ratings, it depends on the mix of labels.
        chart = Intervals(list(map(label, aspects)), points, f"{column.label}, with 95% interval", chance)
        caption = "The line is chance." if chance else ""
        figures += [Figure(column.key, f"{column.label} by aspect", chart, caption)] * bool(points)
    notes = data_notes(data, found.human.study) + judge_notes(data, judges) + scale_notes(data, judges)
    if not any(row.people for row in whole):
        notes.append("No pair has labels from two named annotators, so there is no figure for people.")
    if len({row.a_pair.count for row in whole if row.a_pair}) > 1:
        notes.append("The judges answered different labels, so compare them aspect by aspect.")
    return Document(
        "Accuracy by aspect",
        found.human.options.but(judge=options.judge),
        f"{counted(len(whole), 'judge')} against {counted(whole[0].labels, 'label')} "
        f"of {found.human.description}.",
        blocks=[
            Table(
                "judges",
                "All labels",
                [JUDGE, *MEASURES],
                [[names[r.judge], *_measures(r)] for r in whole],
                CAPTION,
            ),
            *figures,
            Table("aspects", "Each aspect", [ASPECT, JUDGE, *MEASURES], each),
        ],
        notes=notes,
        data={"aspects": [row.document() for row in found.accuracies]},
    )


def _cell(row: AspectAccuracy | None, measure: str) -> Cell:
    return estimate(getattr(row, measure, None))
