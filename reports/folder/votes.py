"""The data behind a report, and a script that gives the report's numbers from it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from catalog.files.labels import WINNERS
from catalog.files.writing import frame_csv, votes_csv, write_csv
from ranking.comparisons import Comparisons
from reports.data import ProjectData
from reports.folder.editions import Edition, Editions, Stems
from reports.items.references import matched
from reports.options import Options
from reports.slicing import tag_values

PROJECT = "reproduced"
# These also read the schedule, the prices, the prompts or the judges' settings, which no votes file holds.
NOT_FROM_VOTES = ("convergence", "make-up", "methods", "sweeps")
ON_FILES = {"leaderboard": "rank", "agreement": "agreement"}
OPENING = f"""\
# Run this in the report's folder, with `sh`. Each file in {PROJECT}/ then has the numbers of its namesake
# in json/. Costs, the judges' settings and how the tasks were sampled do not travel with the votes.
set -e
unset VIDJURY_DATABASE_URL VIDJURY_S3_BUCKET
VIDJURY_HOME="$(mktemp -d)"
export VIDJURY_HOME
trap 'rm -rf "$VIDJURY_HOME"' EXIT
mkdir -p {PROJECT}
"""


@dataclass
class DataFiles:
    data: ProjectData
    imports: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    votes: dict[str, str] = field(default_factory=dict)  # Each study's file.
    stems: Stems = field(default_factory=Stems)

    def files(self, options: Options) -> Iterator[tuple[str, bytes]]:
        data = self.data
        if data.tasks:
            tags = list(tag_values(data.tasks))
            rows = [
                [name, task.prompt or name, task.type, *map(task.tags.get, tags)]
                for name, task in sorted(data.tasks.items())
            ]
            self.imports.append(f"vidjury import clips {PROJECT} data --prompts data/tasks.csv")
            yield "data/tasks.csv", write_csv(["task", "prompt", "type", *tags], rows).encode()
        for study in [data.study(options.study)] if options.study else data.studies.values():
            frame, finished = data.of_study(study).frame, data.of_study(study).finished
            if len(frame):
                self.votes[study.name] = self._imported("votes", study.name)
                yield self.votes[study.name], votes_csv(frame).encode()
            if finished and len(done := _finished(frame, finished)) < len(frame):
                path = f"data/{self.stems.new('finished', study.name)}.csv"
                self.extras.append(
                    "# A votes file cannot say who finished which task. The paper's score uses these:"
                )
                self.extras.append(f"vidjury rank {path} --method consensus")
                yield path, votes_csv(done).encode()
        for judge in data.named_judges(options.judge) if data.judges else ():
            if not len(answers := data.of_judge(judge).answers):
                continue
            if isinstance(answers, Comparisons):
                path = self._imported("verdicts", judge.name, *["--both-orders"] * judge.both_orders)
                yield path, votes_csv(_frame(answers), "judge").encode()
            else:
                scores = answers.rename({"clip": "video"}).sort(pl.all())
                yield (
                    self._imported("scores", judge.name, *["--ratings"] * judge.rates),
                    frame_csv(scores).encode(),
                )
        for name, reference in data.references.items():
            if len(ranks := [(model, entry.rank) for model, entry in matched(data, reference).items()]) > 1:
                yield self._imported("reference", name), write_csv(["model", "rank"], ranks[::-1]).encode()

    def _imported(self, kind: str, name: str, *flags: str) -> str:
        path = f"data/{self.stems.new(kind, name)}.csv"
        self.imports.append(shlex.join(["vidjury", "import", kind, PROJECT, path, f"--as={name}", *flags]))
        return path

    def command(self, edition: Edition) -> str:
        if edition.item.name in NOT_FROM_VOTES:
            return ""
        options = edition.document.options
        if options.reference:
            options = options.but(type=options.type or self.data.references[options.reference].task_type)
        flags = [f"--{name}={value}" for name, value in options.given()]
        return shlex.join(["vidjury", "results", edition.item.name, PROJECT, *flags])

    def script(self, editions: Editions) -> str:
        commands = [(self.command(edition), edition.stem) for edition in editions.made.values()]
        results = [
            f"{command} --format json > {PROJECT}/{stem}.json" for command, stem in commands if command
        ]
        alone = [line for edition in editions.made.values() for line in self._on_the_file(edition)]
        alone = ["", "# The headline numbers need no project at all:", *alone] * bool(alone)
        return OPENING + "\n".join(["", *self.imports, "", *results, *alone, *self.extras, ""])

    def _on_the_file(self, edition: Edition) -> Iterator[str]:
        options, name = edition.document.options, ON_FILES.get(edition.item.name)
        if name and options.study and not options.type:
            flags = [f"--{key}={value}" for key, value in options.but(study="").given()]
            command = shlex.join(["vidjury", name, self.votes[options.study], *flags])
            yield f"{command} --format json > {PROJECT}/{edition.stem}.from-file.json"


def _finished(frame: pl.DataFrame, finished: set[tuple[str, str]]) -> pl.DataFrame:
    sheets = pl.DataFrame(sorted(finished), ["rater", "task"], orient="row")
    return frame.join(sheets, on=sheets.columns, how="semi", maintain_order="left")


def _frame(verdicts: Comparisons) -> pl.DataFrame:
    v = verdicts
    columns = {
        "task": (v.tasks, v.task),
        "model_a": (v.models, v.first),
        "model_b": (v.models, v.second),
        "winner": (WINNERS, v.outcome),
        "rater": (v.raters, v.rater),
        "aspect": (v.aspects, v.aspect),
        "clip_a": (v.clips, v.first_clip),
        "clip_b": (v.clips, v.second_clip),
    }
    # Sorted, since the order in which replies arrived is chance.
    order = np.lexsort([codes for _, codes in reversed(columns.values())])
    return pl.DataFrame(
        {name: pl.Series(names).gather(codes[order]) for name, (names, codes) in columns.items()}
    ).with_columns(phase=pl.lit("efficient" if v.thin else ""))
