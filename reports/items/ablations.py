"""What each way of asking, and each estimator, is worth (RAVEN-Eval, tables 2 and 9)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from judging.models import Gives, Judge, Mode
from ranking.methods import Method
from ranking.orderings import Correlated, correlate
from ranking.phrases import listed
from reports import sources
from reports.caveats import judge_notes
from reports.cells import estimate
from reports.data import NothingToShow, ProjectData
from reports.document import Column, Document, Kind, Table
from reports.items.references import against_reference
from reports.options import Options
from reports.selection import Selection
from reports.slicing import Slice, type_slices

ESTIMATORS = {
    Method.BRADLEY_TERRY: "Plain Bradley–Terry, ties split",
    Method.CONFIDENT_ONLY: "Confident verdicts only",
    Method.FULL_TRUST: "Full trust (λ = 1)",
    Method.RAVEN: "The paper's (raven)",
    Method.POOLED: "Hierarchical (pooled)",
}
NEED_BOTH_ORDERS = (Method.CONFIDENT_ONLY, Method.FULL_TRUST)
Yardsticks = dict[Column, Callable[[Selection], Correlated]]


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    studies = [human.options.but(judge=options.judge) for human in sources.each_study(data, options)]
    return iter(studies or [options])


def build(data: ProjectData, options: Options) -> Document:
    judges = data.named_judges(options.judge)
    only_outside = data.references and not options.study and not data.first_study
    base = sources.judges(data, options) if only_outside else sources.people(data, options)
    yardsticks = {} if only_outside else _people(base)
    for name, reference in data.references.items():
        label = f"{name} ({reference.task_type.upper()})" if reference.task_type else name
        column = Column(f"outside: {name}", label, Kind.RATIO, True, "Outside rankings")
        yardsticks[column] = partial(against_reference, reference=reference)

    def scored(chosen: Selection) -> list[object]:
        return [estimate(measure(chosen).srcc) for measure in yardsticks.values()]

    asked = [
        [setting, listed([judge.name for judge in group], 3), *scored(sources.beside(base, group))]
        for setting, group in _settings(judges)
    ]
    caption = "SRCC with 95% intervals, on the tasks and models that both sides have."
    columns = [Column("setting", "Setting"), Column("judges", "Judges"), *yardsticks]
    scorers = " A scorer ranks models by their mean scaled score."
    hint = "To add a row, run a judge in another mode, or import a scorer's scores."
    tables = [Table("rubrics", "Rubric or none, pairs or scores", columns, asked, caption + scorers, hint)]
    jury = sources.beside(base, data.jury(options.judge, alike=True))
    if not jury.gives_scores:
        methods = [m for m in ESTIMATORS if jury.judges[0].both_orders or m not in NEED_BOTH_ORDERS]
        rows = [[ESTIMATORS[method], *scored(jury.but(method=method.value))] for method in methods]
        caption += f" Only the estimator for {jury.source} changes."
        tables.append(
            Table("estimators", "Estimators", [Column("estimator", "Estimator"), *yardsticks], rows, caption)
        )
    against = "outside rankings" if only_outside else base.description
    return Document(
        "Ablations",
        base.options.but(judge=options.judge),
        f"Judges against {against}. Method: {base.options.method}, on all verdicts, with no stabilising.",
        blocks=tables,
        notes=list(dict.fromkeys([*base.notes, *judge_notes(data, judges)])),
        choices=base.choices,
    )


def _people(human: Selection) -> Yardsticks:
    if not len(human.votes):
        raise NothingToShow(f"There are no votes from {human.description}.")

    def against(part: Slice, chosen: Selection) -> Correlated:
        people, judges = human.within(part), chosen.within(part)
        tasks = people.votes.tasks if people.votes.names_tasks else None
        theirs = judges.ordering(tasks, people.votes.models)
        if not theirs.models:
            return Correlated((), None, None)
        return correlate(people.ordering(theirs.tasks if any(theirs.tasks) else None, theirs.models), theirs)

    parts = [
        Slice("All"),
        *(part for part in type_slices(human.data.tasks, human.votes.tasks) if part.type != "i2v"),
    ]
    return {
        Column(f"people: {p.label}", p.label, Kind.RATIO, True, "People"): partial(against, p) for p in parts
    }


def _settings(judges: Sequence[Judge]) -> list[tuple[str, list[Judge]]]:
    """Judges that were asked alike are pooled. Each scorer stands alone."""
    groups = defaultdict(list)
    for judge in judges:
        if judge.is_baseline:
            setting = "Baseline, from the pixels"
        elif judge.mode in Mode.values:
            setting = str(Mode(judge.mode).label)
        else:
            setting = (
                "Clip scores"
                if judge.gives == Gives.SCORES
                else f"Pairs, {'both orders' if judge.both_orders else 'one order'}"
            )
        groups[setting, judge.name * (judge.gives == Gives.SCORES), judge.both_orders].append(judge)
    return [(key[0], groups[key]) for key in sorted(groups)]
