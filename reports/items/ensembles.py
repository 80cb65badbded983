"""Combinations of the best judges (RAVEN-Eval, table 10 and figure 4), and the best one for a budget."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from judging.judges import asks_alike
from judging.models import Gives, Judge
from ranking.ensembles import BEST, Ensemble, Jury, Members, frontier, split_tasks
from ranking.methods import Method
from ranking.phrases import counted, listed
from ranking.reference import Reference
from reports import sources
from reports.caveats import judge_notes
from reports.cells import KRCC, SRCC, estimate
from reports.charts import Curves, Line, Panel
from reports.data import NothingToShow, ProjectData
from reports.document import Block, Cell, Column, Document, Fact, Figure, Kind, Table
from reports.items.judges import PRICE, in_report
from reports.judge_boards import price, rank_judges
from reports.memo import Memo
from reports.options import Options
from reports.selection import Selection

__all__ = ["build", "in_report"]
MIN_TASKS_TO_SPLIT = 4
MEMBERS, SIZE = Column("judges", "Judges"), Column("size", "Size", Kind.COUNT)


def build(data: ProjectData, options: Options) -> Document:
    human = sources.people(data, options)
    board = rank_judges(human, data.named_judges(options.judge))
    ranked = [data.judges[row.judge] for row in board.judges if row.srcc]
    pairwise = [judge for judge in ranked if judge.gives == Gives.VERDICTS]
    judges = max(([j for j in pairwise if j.both_orders == both] for both in (True, False)), key=len)
    copies = [judge for i, judge in enumerate(judges) if any(asks_alike(judge, j) for j in judges[:i])]
    others = [judge.name for judge in ranked if judge not in judges]
    judges = [judge for judge in judges if judge not in copies]
    if len(judges) < 2:
        raise NothingToShow(
            "An ensemble takes two different judges that compare pairs on the study's tasks. Run another."
        )
    tasks = set(human.votes.tasks).intersection(
        *(sources.beside(human, [j]).records[0] for j in judges[:BEST])
    )
    if not tasks:
        raise NothingToShow("The best judges have no task in common with each other and the study.")
    jury, people = _jury(human, judges[:BEST], tuple(sorted(tasks)), choosing=False)
    ensembles = jury.combinations(people, [judge.name for judge in judges[:BEST]])
    if not ensembles:
        raise NothingToShow(
            "On the tasks that the best judges share, people have not yet put the models in an order."
        )
    prices = {judge.name: cost for judge in judges if (cost := price(data, judge)) is not None}
    notes = [*human.notes, *judge_notes(data, judges)]
    if names := [judge.name for judge in copies]:
        notes.append(
            f"Left out, since they repeat another judge's settings and share its calls: {listed(names)}."
        )
    if others:
        notes.append(f"Left out, since their answers cannot be pooled with the rest: {listed(others)}.")
    facts, choice = _choice(human, judges, sorted(tasks), prices, notes)
    summary = (
        f"Every combination of the best {len(judges[:BEST])} judges, against {human.description}, on the "
        f"{counted(len(tasks), 'task')} that all share. Method: "
        f"{board.method}{', stabilised' * jury.stabilised}."
    )
    blocks = [*choice, *_by_size(ensembles, board.method), _all(human, ensembles, prices)]
    return Document(
        "Ensembles",
        human.options.but(judge=options.judge),
        summary,
        facts,
        blocks,
        notes,
        choices=human.choices,
    )


def _jury(
    human: Selection, judges: Sequence[Judge], tasks: Members, *, choosing: bool
) -> tuple[Jury, dict[str, float]]:
    """The judges' verdicts and people's scores on these tasks. The first outlives new votes."""
    own, people = sources.beside(human, sorted(judges, key=lambda judge: judge.name)), human.ordering(tasks)
    # One slot for each use, since a study that goes on would otherwise leave a jury behind at every new task.
    slot = own.computed(("jury", choosing), lambda: Memo(1), "method")
    stabilised = own.options.method == Method.PAPER and not choosing

    def gather() -> Jury:
        return Jury(own.among(tasks, people.models)[0], own.options.method, stabilised=stabilised)

    return slot.get(human.study, (tasks, people.models), gather), people.by_model


def _cost(members: Members, prices: dict[str, float]) -> float | None:
    return sum(prices[name] for name in members) if set(members) <= set(prices) else None


def _members(human: Selection, members: Members) -> Cell:
    return Cell(" + ".join(members), link=human.link("disagreement", judge=members))


def _choice(
    human: Selection, judges: Sequence[Judge], tasks: list[str], prices: dict[str, float], notes: list[str]
) -> tuple[list[Fact], list[Block]]:
    """Even the best seven are picked on the first half, so that the second half judges the choice fairly."""
    if len(tasks) < MIN_TASKS_TO_SPLIT:
        notes.append(
            f"Choosing an ensemble on some tasks and scoring it on others takes {MIN_TASKS_TO_SPLIT} tasks."
        )
        return [], []
    (first, second), budget = split_tasks(tasks), human.options.budget
    by_dollars = budget is not None or len(prices) == len(judges)
    costs = prices if by_dollars else {judge.name: 1.0 for judge in judges}
    if unknown := [judge.name for judge in judges if judge.name not in prices]:
        effect = (
            "they cannot be chosen for a budget" if by_dollars else "the choice goes by the number of judges"
        )
        notes.append(f"The cost of {listed(unknown)} is unknown, so {effect}.")
    limit = float("inf") if budget is None else budget
    jury, people = _jury(human, judges, first, choosing=True)
    best = jury.best_alone(people, [name for name, cost in costs.items() if cost <= limit])
    steps = [
        e
        for e in frontier(jury.combinations(people, best), costs)
        if sum(map(costs.__getitem__, e.members)) <= limit
    ]
    if not steps:
        notes.append("No judge of known cost fits this budget.")
        return [], []
    votes, finished = human.among(second, None)
    held_out, rows = Reference(votes, human.options.method, finished), []
    for step in steps:
        verdicts = sources.beside(human, [human.data.judges[name] for name in step.members]).votes_on(second)
        rho, tau = match.correlations() if (match := held_out.match(verdicts)) else (None, None)
        rows.append(
            [
                _members(human, step.members),
                _cost(step.members, prices),
                step.srcc,
                estimate(rho),
                estimate(tau),
            ]
        )
    columns = [MEMBERS, PRICE, Column("srcc_chosen_on", "SRCC", Kind.RATIO, group="Where it was chosen")]
    columns += [Column(c.key, c.label, c.kind, True, "On the other tasks") for c in (SRCC, KRCC)]
    caption = (
        "Each row beat everything cheaper, by SRCC + KRCC on "
        f"{counted(len(first), 'task')}. Quote its figures on "
        f"the other {len(second)}, which played no part in the choice. Brackets are 95% intervals."
    )
    facts = [
        Fact("best", "Best ensemble" + " for the budget" * (budget is not None), rows[-1][0], Kind.TEXT),  # type: ignore[arg-type]
        Fact("srcc", "Its SRCC on held-out tasks", rows[-1][3], Kind.RATIO),  # type: ignore[arg-type]
    ]
    return facts, [Table("budget", "The best for each budget", columns, rows, caption)]


def _by_size(ensembles: Sequence[Ensemble], method: str) -> Iterator[Block]:
    sizes = {size: [e.srcc for e in group] for size, group in groupby(ensembles, lambda e: len(e.members))}
    means, lows, highs = ([measure(values) for values in sizes.values()] for measure in (fmean, min, max))
    line = Line("Mean", list(sizes), means, lows, highs)
    caption = "The mean over all combinations of each size. The band runs from the worst to the best."
    yield Figure(
        "sizes",
        "Agreement by ensemble size",
        Curves([Panel([line], "Judges", f"SRCC with people ({method})")]),
        caption,
    )
    columns = [SIZE, Column("combinations", "Combinations", Kind.COUNT)]
    columns += [
        Column(f"{key}_srcc", f"{key.capitalize()} SRCC", Kind.RATIO) for key in ("mean", "worst", "best")
    ]
    yield Table(
        "sizes",
        "By size",
        columns,
        list(zip(sizes, map(len, sizes.values()), means, lows, highs, strict=True)),
    )


def _all(human: Selection, ensembles: Sequence[Ensemble], prices: dict[str, float]) -> Table:
    rows = [
        [len(e.members), _members(human, e.members), e.srcc, e.krcc, _cost(e.members, prices)]
        for e in sorted(ensembles, key=lambda e: (len(e.members), -e.merit))
    ]
    columns = [SIZE, MEMBERS, *(Column(c.key, c.label, c.kind) for c in (SRCC, KRCC)), PRICE]
    caption = "The best of so many is partly luck."
    hint = "An ensemble leads to its intervals and its disagreements."
    return Table("combinations", "Every combination", columns, rows, caption, hint)
