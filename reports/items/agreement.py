"""How far a study's annotators agree: α and κ overall, by slice and by annotator."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from catalog.aspects.finding import in_order
from ranking.agreement import Agreement, Reliability, agreement, alpha_matrix, reliability
from ranking.phrases import counted
from reports import sources
from reports.aspect_results import ASPECT
from reports.aspect_results import label as aspect_label
from reports.cells import estimate, series
from reports.charts import HeatMap, Intervals
from reports.data import NothingToShow, ProjectData
from reports.document import Block, Cell, Column, Document, Fact, Figure, Kind, Table
from reports.options import Options
from reports.selection import Selection
from reports.slicing import Slice, tag_slices, type_slices

MOST_DRAWN_ANNOTATORS = 40
MOST_MATRIX_CELLS = 2_000_000
ALPHA = Column("alpha", "α [95% interval]", Kind.RATIO, interval=True)
RAW = Column("raw_agreement", "Raw agreement", Kind.SHARE)
FLEISS = Column("fleiss_kappa", "Fleiss' κ", Kind.RATIO)
UNITS, ANNOTATOR = Column("units", "Shared pairs", Kind.COUNT), Column("annotator", "Annotator")


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    return (human.options for human in sources.each_study(data, options))


def build(data: ProjectData, options: Options) -> Document:
    human = sources.people(data, options)
    if not len(human.votes):
        raise NothingToShow(f"There are no votes from {human.description}.")
    found = agreement(human.votes)
    alpha = Fact("alpha", "Krippendorff's α", estimate(found, "alpha"), Kind.RATIO)
    facts = [
        alpha if found.undefined is None else Fact("alpha", alpha.label, Cell("undefined"), Kind.TEXT),
        Fact("identity_alpha", "α from the models alone", Cell(found.identity_alpha), Kind.RATIO),
        *(Fact(c.key, c.label, Cell(getattr(found, c.key)), c.kind) for c in (RAW, FLEISS, UNITS)),
        Fact("unanswered", "Skipped", Cell(len(human.votes) - found.votes)),
    ]
    summary = (
        f"From {counted(found.votes, 'vote')} of {human.description}. α "
        "is nominal over three outcomes, with each "
        "pair entered both ways round, and its 95% interval resamples pairs. Beside it stands the α that "
        "knowing only the two models would give: what lies above that "
        "is agreement about the clips themselves."
    )
    notes = [f"α is undefined: {found.undefined}."] if found.undefined else []
    huge = 2 * found.units * len(human.votes.raters) > MOST_MATRIX_CELLS
    notes += ["The matrix behind α is too large for here. `vidjury agreement --matrix` writes it."] * huge
    header, rows = ([], []) if huge else alpha_matrix(human.votes)
    matrix = Table(
        "matrix", "The matrix behind α:", [Column(key, key) for key in header], rows, download_only=True
    )
    blocks = [_aspects(human), *_slices(human, found), _annotators(found), *_kappas(found), matrix]
    notes = [*human.notes, *notes, *found.notes]
    return Document(
        "Agreement", human.options, summary, facts, blocks, notes, found.document(), human.choices
    )


def _aspects(human: Selection) -> Table:
    rows = []
    for aspect in in_order(human.aspects) if len(human.aspects) > 1 else ():
        if len((part := human.but(aspect=aspect)).votes):
            one = part.computed("reliability", partial(reliability, part.votes))
            name = Cell(aspect_label(aspect), link=part.link("agreement"))
            rows.append([name, estimate(one, "alpha"), one.raw_agreement, one.fleiss_kappa, one.units])
    return Table("aspects", "By aspect", [ASPECT, ALPHA, RAW, FLEISS, UNITS], rows)


def _slices(human: Selection, overall: Agreement) -> list[Block]:
    known, among = human.data.tasks, human.votes.tasks
    parts = {p.label: human.within(p) for p in (*type_slices(known, among), *tag_slices(known, among))}
    found: dict[str, Reliability] = {label: reliability(one.votes) for label, one in parts.items()}
    parts, found = {"All": human.within(Slice("")), **parts}, {"All": overall, **found}
    rows = [
        (
            Cell(label, link=parts[label].link("agreement")),
            estimate(one, "alpha"),
            one.raw_agreement,
            one.fleiss_kappa,
            one.units,
        )
        for label, one in found.items()
    ]
    columns = [Column("slice", "Tasks"), ALPHA, RAW, FLEISS, UNITS]
    table = Table("slices", "By type and tag", columns, rows, "A dash stands where a figure is undefined.")
    if len(rows) < 2 or overall.alpha is None:
        return [table]
    chart = Intervals(
        list(found), [series("α", [row[1] for row in rows])], "Krippendorff's α, with 95% interval"
    )
    return [table, Figure("slices", "α by type and tag", chart)]


def _annotators(found: Agreement) -> Table:
    rows = [
        [one.annotator, one.votes, one.units, one.raw_agreement, one.alpha_without, estimate(one.left_share)]
        for one in found.annotators
    ]
    columns = [ANNOTATOR, Column("votes", "Votes", Kind.COUNT), UNITS, RAW]
    columns += [
        Column("alpha_without", "α without them", Kind.RATIO),
        Column("left_share", "Prefers the left", Kind.SHARE, True),
    ]
    caption = (
        "Where α rises without someone, they differ from the rest. With "
        "no side bias, the last interval holds 50%."
    )
    return Table("annotators", "Each annotator's part", columns, rows, caption)


def _kappas(found: Agreement) -> list[Block]:
    if not found.cohen:
        return []
    busiest = sorted(found.annotators, key=lambda one: -one.units)[:MOST_DRAWN_ANNOTATORS]
    place = {name: index for index, name in enumerate(sorted(one.annotator for one in busiest))}
    values = np.full((len(place), len(place)), np.nan)
    for pair in found.cohen:
        if pair.annotator in place and pair.other in place and pair.kappa is not None:
            i, j = place[pair.annotator], place[pair.other]
            values[i, j] = values[j, i] = 100 * pair.kappa
    columns = [ANNOTATOR, Column("other", "With"), UNITS, RAW, Column("kappa", "Cohen's κ", Kind.RATIO)]
    rows = [[pair.annotator, pair.other, pair.units, pair.raw_agreement, pair.kappa] for pair in found.cohen]
    chart = HeatMap(list(place), list(place), values.tolist(), "Cohen's κ × 100", (-100, 100))
    caption = (
        f"Among the {len(place)} who share the most pairs." if len(place) < len(found.annotators) else ""
    )
    table = Table("kappas", "Cohen's κ for each two annotators", columns, rows, download_only=len(rows) > 28)
    return [Figure("kappas", "Cohen's κ", chart, caption), table]
