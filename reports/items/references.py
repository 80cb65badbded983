"""A leaderboard against outside rankings, on the models that they share."""

from collections.abc import Iterator

from ranking.correlation import ranks
from ranking.orderings import Correlated, Ordering, correlate
from ranking.phrases import counted, listed
from reports import sources
from reports.cells import KRCC, MODEL, MODELS, SRCC, estimate
from reports.charts import Scatter, Series
from reports.data import NothingToShow, ProjectData, named
from reports.document import Block, Cell, Column, Document, Figure, Kind, Table
from reports.models import Reference
from reports.options import Options
from reports.references import Entry, entries_of
from reports.selection import Selection


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    chosen = sources.each_source(data, options)
    return (one.options.but(reference=name) for one in chosen for name in data.references)


def matched(data: ProjectData, reference: Reference) -> dict[str, Entry]:
    """By model. Of several entries for one model, the best counts."""
    return {entry.model: entry for entry in reversed(entries_of(reference, data.meanings)) if entry.model}


def against_reference(chosen: Selection, reference: Reference) -> Correlated:
    theirs = Ordering.given({model: -entry.rank for model, entry in matched(chosen.data, reference).items()})
    return correlate(_covered(chosen, reference).ordering(), theirs)


def _covered(chosen: Selection, reference: Reference) -> Selection:
    return chosen.but(type=chosen.options.type or reference.task_type)


def build(data: ProjectData, options: Options) -> Document:
    if not data.references:
        raise NothingToShow(
            "There is no outside ranking yet. Import a file with `model`, and `rank` or `score`."
        )
    names = list(data.references)
    name = named(options.reference, names, "outside ranking") if options.reference else names[0]
    chosen, rows = sources.either(data, options).but(reference=name), []
    found = {title: against_reference(chosen, reference) for title, reference in data.references.items()}
    for title, reference in data.references.items():
        tasks, one = _covered(chosen, reference).options.type.upper() or "All", found[title]
        link = chosen.link("references", reference=title)
        rows.append([Cell(title, link=link), tasks, len(one.models), estimate(one.srcc), estimate(one.krcc)])
    columns = [Column("reference", "Outside ranking"), Column("tasks", "Our tasks"), MODELS, SRCC, KRCC]
    caption = (
        "On the shared models. The 95% intervals are over our tasks, and take the outside ranking as given."
    )
    blocks: list[Block] = [Table("references", "Agreement", columns, rows, caption)]
    if len(found[name].models) > 1:
        blocks += _ranks(chosen, data.references[name], found[name].models)
    notes = [*chosen.notes, *_notes(data, data.references[name], found[name])]
    choices = {**chosen.choices, "reference": names}
    return Document("Outside rankings", chosen.options, chosen.summary, (), blocks, notes, choices=choices)


def _notes(data: ProjectData, reference: Reference, found: Correlated) -> Iterator[str]:
    entries = entries_of(reference, data.meanings)
    if unsettled := [entry.name for entry in entries if not entry.settled]:
        yield (
            f"{counted(len(unsettled), 'name')} in {reference.name} left "
            f"out until matched: {listed(unsettled)}."
        )
    models = [entry.model for entry in entries]
    if twice := [model for model in found.models if models.count(model) > 1]:
        yield f"{reference.name} lists {listed(twice)} more than once. The best place counts."


def _ranks(chosen: Selection, reference: Reference, models: tuple[str, ...]) -> list[Block]:
    entries, scores = matched(chosen.data, reference), _covered(chosen, reference).ordering().by_model
    ours, theirs = (
        ranks([scores[model] for model in models]),
        ranks([-entries[model].rank for model in models]),
    )
    rows = [
        [chosen.model_cell(model), ours[i], theirs[i], entries[model].name, entries[model].rank]
        for i, model in sorted(enumerate(models), key=lambda entry: ours[entry[0]])
    ]
    columns = [MODEL, Column("rank", "Our rank", Kind.RANK), Column("their_rank", "Their rank", Kind.RANK)]
    columns += [Column("their_name", "Listed as"), Column("their_place", "Listed at", Kind.RANK)]
    axes = (
        Series(f"Our rank ({chosen.board.method})", ours.tolist()),
        Series(f"Rank in {reference.name}", theirs.tolist()),
    )
    return [
        Figure("ranks", f"Rank against rank: {reference.name}", Scatter(models, *axes, ranks=True)),
        Table("ranks", "The shared models", columns, rows, "Both ranks count only the shared models."),
    ]
