"""A project as results read it. What is read once stays, so all numbers of a report agree."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from accounts.errors import UserError
from accounts.models import Project
from annotation import records
from annotation.models import Study
from annotation.studies import studies_of
from catalog.files.comparisons import to_comparisons
from catalog.files.names import name_key
from catalog.revision import revision
from judging import results
from judging.models import Gives, Judge, Mode
from ranking.comparisons import Comparisons
from ranking.phrases import listed
from reports.memo import Memo, Value
from reports.models import Reference
from reports.references import meanings
from reports.slicing import TaskInfo, Tasks

LONGEST_EXCERPT = 140
_READ, _COMPUTED = Memo(64), Memo(400)


class NothingToShow(UserError):
    """The project lacks the data for a result. The message says how to get it."""


@dataclass(frozen=True)
class StudyData:
    frame: pl.DataFrame
    votes: Comparisons
    finished: set[tuple[str, str]] | None
    shown_as: dict[str, str]  # Each annotator's name or pseudonym.


@dataclass(frozen=True)
class JudgeData:
    answers: Comparisons | pl.DataFrame  # Verdicts, or a frame of scores.
    tally: results.Tally


def named(name: str, names: Sequence[str], kind: str) -> str:
    """The stored spelling of a name that a user typed."""
    if matches := [name] if name in names else [n for n in names if name_key(n) == name_key(name)]:
        return matches[0]
    known = f"There are: {listed(names, 20)}." if names else f"The project has no {kind} yet."
    raise UserError(f"There is no {kind} named {name!r} here. {known}")


class ProjectData:
    def __init__(self, project: Project, *, pseudonyms: bool = False) -> None:
        self.project, self.pseudonyms = project, pseudonyms
        self.key = project.pk, project.created, pseudonyms
        self.catalog_stamp = revision(project.pk)
        self.study_stamps, self.judge_stamps = records.revisions(project), results.revisions(project)
        # One that appeared since the stamps were read waits for the next request.
        self.studies = {s.name: s for s in studies_of(project).order_by("pk") if s.pk in self.study_stamps}
        self.judges = {j.name: j for j in results.judges_with_results(project) if j.pk in self.judge_stamps}
        self.references = {r.name: r for r in Reference.objects.filter(project=project).order_by("name")}
        self.meanings = meanings(project) if self.references else {}
        self._kept: dict[Hashable, Any] = {}

    @cached_property
    def stamp(self) -> Hashable:
        """Of everything that any result reads."""
        references = [(r.name, r.task_type, r.entries) for r in self.references.values()]
        sources = self.stamp_of(*self.studies.values(), *self.judges.values())
        return repr((self.project.name, sources, references, sorted(self.meanings.items())))

    def stamp_of(self, *sources: Study | Judge) -> Hashable:
        stamps = {Study: self.study_stamps, Judge: self.judge_stamps}
        return self.catalog_stamp, *((source.name, stamps[type(source)][source.pk]) for source in sources)

    def computed(self, key: Hashable, sources: Sequence[Study | Judge], make: Callable[[], Value]) -> Value:
        """What `make` gives, reused until one of these studies or judges changes."""
        return _COMPUTED.get((self.key, key, *sources), self.stamp_of(*sources), make)

    def _read(self, key: Hashable, stamp: Hashable, make: Callable[[], Value]) -> Value:
        if key not in self._kept:
            self._kept[key] = _READ.get((self.key, key), stamp, make)
        return self._kept[key]

    @property
    def tasks(self) -> Tasks:
        rows = self.project.tasks.filter(hidden=False).values_list("name", "type", "tags", "brief__prompt")
        return self._read(
            "tasks",
            self.catalog_stamp,
            lambda: {name: TaskInfo(type, tags, prompt or "") for name, type, tags, prompt in rows},
        )

    def excerpt(self, task: str) -> str:
        """The start of a task's prompt."""
        text = " ".join(self.tasks[task].prompt.split()) if task in self.tasks else ""
        return text if len(text) <= LONGEST_EXCERPT else f"{text[:LONGEST_EXCERPT]}…"

    def of_study(self, study: Study) -> StudyData:
        def read() -> StudyData:
            frame, finished = records.study_votes(study), records.finished(study)
            names = [name for name in frame["rater"].unique(maintain_order=True) if name]
            shown_as = {name: name for name in names}
            if self.pseudonyms:
                digits = len(str(len(names)))
                shown_as = {name: f"annotator-{number:0{digits}}" for number, name in enumerate(names, 1)}
                frame = frame.with_columns(pl.col("rater").replace(shown_as))
                finished = finished and {(shown_as[who], task) for who, task in finished if who in shown_as}
            return StudyData(frame, to_comparisons(frame), finished, shown_as)

        return self._read(study, self.stamp_of(study), read)

    def of_judge(self, judge: Judge) -> JudgeData:
        def read() -> JudgeData:
            frame, tally = results.judge_results(self.project, judge)
            return JudgeData(
                frame if judge.gives == Gives.SCORES else to_comparisons(frame, judge.both_orders), tally
            )

        return self._read(judge, self.stamp_of(judge), read)

    def study(self, name: str) -> Study:
        """The named study, or else the first that has votes."""
        if name:
            return self.studies[named(name, list(self.studies), "study")]
        if study := self.first_study:
            return study
        raise NothingToShow(
            "No one has voted yet. Open a study and invite annotators, or import a file of votes."
        )

    @cached_property
    def first_study(self) -> Study | None:
        return next((study for study in self.studies.values() if len(self.of_study(study).votes)), None)

    def named_judges(self, names: Sequence[str]) -> tuple[Judge, ...]:
        """The named judges, or else all."""
        if not self.judges:
            raise NothingToShow(
                "No judge has answered yet. Run a judge, or import a file of verdicts or scores."
            )
        wanted = {found for name in names for found in self._judges_called(name)}
        return tuple(self.judges[name] for name in sorted(wanted or self.judges))

    def _judges_called(self, name: str) -> list[str]:
        """A file of several judges that was imported as NAME made NAME/JUDGE of each."""
        keys, key = {known: name_key(known) for known in self.judges}, name_key(name)
        family = [known for known in keys if keys[known].startswith(f"{key}/")]
        return family if family and key not in keys.values() else [named(name, list(self.judges), "judge")]

    def jury(self, names: Sequence[str], *, alike: bool = False) -> tuple[Judge, ...]:
        """The named judges. With none named, or `alike`, only those of the most standard kind."""
        judges = self.named_judges(names)
        best = min(map(_distance_from_standard, judges))
        return (
            judges if names and not alike else tuple(j for j in judges if _distance_from_standard(j) == best)
        )


def _distance_from_standard(judge: Judge) -> tuple[bool, ...]:
    return (
        judge.is_baseline,
        judge.gives == Gives.SCORES,
        bool(judge.aspects),
        judge.mode == Mode.NO_RUBRIC,
        not judge.both_orders,
    )
