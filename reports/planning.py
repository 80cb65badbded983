"""The planner's answer as a document. It needs no database, so `vidjury simulate` shares it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from ranking.design.anchors import TIERS
from ranking.design.planner import Curve, Point, forecast
from ranking.design.rehearsal import Spreads
from ranking.design.scenario import Scenario
from ranking.elo import ELO_PER_UNIT
from ranking.phrases import counted
from reports.charts import Curves, Line, Panel
from reports.document import Column, Document, Figure, Kind, Table
from reports.options import Options

PAPER_SAMPLE = 30
PRECISION = "95% interval, ± Elo"
COLUMNS = [
    Column("protocol", "Protocol"),
    Column("stop", "Until"),
    Column("tasks", "Tasks", Kind.COUNT),
    Column("votes", "Votes", Kind.COUNT),
    Column("calls", "Calls", Kind.COUNT),
    Column("hours", "Expert-hours", Kind.HOURS),
    Column("dollars", "Cost", Kind.DOLLARS),
    Column("precision", "± Elo", Kind.ELO),
]


def plan_document(scenario: Scenario, pilot: Spreads | None = None) -> Document:
    s, spreads = scenario, pilot or Spreads()
    curves = {curve.protocol: curve for curve in forecast(s, spreads)}
    people, judges = ([curve for curve in curves.values() if curve.judges == kind] for kind in (False, True))
    every_point = [_row(s, curve, point, "") for curve in curves.values() for point in curve.points]
    effort = {"Votes": lambda n: n, "Expert-hours": lambda n: _hours(s, n), "Dollars": lambda n: _pay(s, n)}
    spending = {"Calls": lambda n: n, "Dollars": lambda n: n * s.call_price}
    anchors = 2 * s.judges * s.tasks * min(TIERS, s.models)
    source = "the pilot's votes" if pilot else "the reference world, for want of a pilot"
    sds = spreads.level_sd, spreads.task_sd, spreads.annotator_sd
    level, task, view = (round(ELO_PER_UNIT * sd) for sd in sds)
    return Document(
        "Planner",
        Options(),
        f"Simulated for {s.models} models and {counted(s.tasks, 'task')}, "
        "with the schedulers that studies and runs use.",
        blocks=[
            Table("people", "People", COLUMNS, _people(s, curves), _caption(s, judges=False)),
            Figure("people", "Precision for people's effort", _plot(people, effort), _shape(curves)),
            Table(
                "judges",
                "Judges",
                [Column("protocol", "Design"), *COLUMNS[1:]],
                [_row(s, curve, curve.end, _ENDS[curve.protocol]) for curve in judges],
                f"{_caption(s, judges=True)} Adding one more model through anchors takes {anchors:,} calls.",
            ),
            Figure("judges", "Precision for judges' calls", _plot(judges, spending)),
            Table("curves", "Every point of the curves:", COLUMNS, every_point, download_only=True),
        ],
        notes=[
            f"Simulated: these are forecasts. To one annotator, models differ by {level} Elo, each varies "
            f"between tasks by {task}, and their own view of a clip differs from the others' by {view} "
            f"(standard deviations), as in {source}."
        ],
        data={"scenario": asdict(s), "spreads": asdict(spreads)},
    )


_ENDS = {
    "raven": "every task is finished",
    "all-pairs": "every task is finished",
    "efficient": "more would help little",
    "full": "every task is finished",
    "adaptive": "more would help little",
}


def _shape(curves: dict[str, Curve]) -> str:
    text = "raven and all-pairs finish one task after another. efficient spreads its votes over all of them."
    if curves["raven"].end.answers > 0.97 * curves["all-pairs"].end.answers:
        text += " With so few models raven asks nearly every pair, and its line lies under that of all-pairs."
    return text


def _caption(s: Scenario, *, judges: bool) -> str:
    if judges:
        return (
            f"For {counted(s.judges, 'judge')}, at ${s.call_price:g} a call. "
            "± Elo is how far the 95% intervals reach, on a full run's scale, which is not people's."
        )
    return (
        f"For {counted(s.annotators, 'annotator')}, at {s.seconds:g} s a vote and ${s.hourly_rate:g} "
        "an hour. ± Elo is how far the 95% intervals reach."
    )


def _hours(s: Scenario, votes: float) -> float:
    return votes * s.seconds / 3600


def _pay(s: Scenario, votes: float) -> float:
    return _hours(s, votes) * s.hourly_rate


def _row(s: Scenario, curve: Curve, point: Point, stop: str) -> list[object]:
    n = point.answers
    costs = [None, n, None, n * s.call_price] if curve.judges else [n, None, _hours(s, n), _pay(s, n)]
    return [curve.protocol, stop, point.tasks, *costs, point.precision]


def _people(s: Scenario, curves: dict[str, Curve]) -> list[list[object]]:
    rows = [_row(s, curve, curve.end, _ENDS[name]) for name, curve in curves.items() if not curve.judges]
    if s.tasks > 1.5 * PAPER_SAMPLE:
        sample = min(curves["raven"].points, key=lambda point: abs(point.tasks - PAPER_SAMPLE))
        rows.append(_row(s, curves["raven"], sample, "a sample of the tasks is finished"))
        if votes := curves["efficient"].answers_for(sample.precision):
            matching = Point(votes, s.tasks, sample.precision)
            rows.append(_row(s, curves["efficient"], matching, "it is as precise as that sample"))
    return rows


def _plot(curves: Sequence[Curve], axes: dict[str, Callable[[float], float]]) -> Curves:
    def panel(name: str, x: Callable[[float], float]) -> Panel:
        lines = [
            Line(curve.protocol, [x(p.answers) for p in curve.points], [p.precision for p in curve.points])
            for curve in curves
        ]
        return Panel(lines, name, "", log_x=True)

    first, *others = (panel(name, x) for name, x in axes.items() if x(1))
    return Curves([replace(first, y_axis=PRECISION), *others])
