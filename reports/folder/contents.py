"""Every file of a report. Nothing in them depends on the time or the machine's paths."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from accounts.models import Project
from ranking.methods import Bootstrap, Method, choose
from reports.caveats import data_notes
from reports.data import NothingToShow, ProjectData
from reports.document import Figure, Link, Table, Text
from reports.folder.drawing import drawing_pool
from reports.folder.editions import Edition, Editions
from reports.folder.votes import DataFiles
from reports.formats.data import document_json
from reports.formats.files import block_file, formats_of
from reports.formats.html import Places, document_html
from reports.formats.latex import PACKAGES, PREAMBLE, escape
from reports.items import ITEMS
from reports.options import Options

Progress = Callable[[int, int], None]
File = tuple[str, bytes]
ON_THE_FRONT = ("leaderboard", "judges", "methods")
STYLES = ("app.css", "reports/results.css", "reports/paper.css")


def _path(edition: Edition, block: Table | Figure, format: str) -> str:
    return f"{'figures' if isinstance(block, Figure) else 'tables'}/{edition.stem}--{block.name}.{format}"


@dataclass(frozen=True)
class Offline(Places):
    editions: Editions
    edition: Edition

    def link(self, link: Link) -> str:
        return f"{found.stem}.html" if (found := self.editions.find(link)) else ""

    def image(self, figure: Figure) -> str:
        return _path(self.edition, figure, "svg")

    def downloads(self, block: Table | Figure) -> Sequence[tuple[str, str]]:
        return [(format, _path(self.edition, block, format)) for format in formats_of(block)]


def check_options(data: ProjectData, options: Options) -> None:
    """Refuses at once what would otherwise fail after a wait."""
    choose(Method, options.method or Method.POOLED)
    choose(Bootstrap, options.bootstrap or Bootstrap.TASKS)
    if options.study:
        data.study(options.study)
    if options.judge:
        data.named_judges(options.judge)
    if not data.judges and not data.first_study:
        raise NothingToShow(f"The project {data.project.name!r} has no votes or verdicts to report yet.")


def report_files(
    project: Project, options: Options, progress: Progress = lambda done, total: None
) -> Iterator[File]:
    data = ProjectData(project, pseudonyms=True)
    check_options(data, options)
    editions, exported, figures = Editions(), DataFiles(data), dict[str, Callable[[], bytes]]()
    shared = {"name": project.name, "notes": data_notes(data)}
    with drawing_pool() as draw:
        for done, item in enumerate(ITEMS.values()):
            progress(done, 2 * len(ITEMS))
            for edition in editions.add(data, item, options):
                for figure in edition.document.figures:
                    figures |= {_path(edition, figure, f): draw(figure, f) for f in formats_of(figure)}
        votes = []
        for name, content in exported.files(options):
            votes.append(name)
            yield name, content
        for edition in editions.made.values():
            yield from _files(editions, edition, {"command": exported.command(edition), **shared})
        for done, (name, drawn) in enumerate(figures.items()):
            progress(len(figures) + done, 2 * len(figures))
            yield name, drawn()
    made, script = list(editions.made.values()), exported.script(editions)
    yield "reproduce.sh", script.encode()
    yield "report.css", b"\n".join(Path(str(finders.find(name))).read_bytes() for name in STYLES)
    yield from _latex(made)
    first = {edition.item.name: edition for edition in reversed(made)}
    front = [
        (first[name], document_html(first[name].document, Offline(editions, first[name])))
        for name in ON_THE_FRONT
        if name in first
    ]
    index = {"editions": made, "missing": editions.missing, "front": front, "files": votes, "script": script}
    yield "index.html", render_to_string("reports/offline/index.html", index | shared).encode()


def _files(editions: Editions, edition: Edition, context: dict[str, Any]) -> Iterator[File]:
    document, stem = edition.document, edition.stem
    page = {"edition": edition, "html": document_html(document, Offline(editions, edition)), **context}
    yield f"{stem}.html", render_to_string("reports/offline/page.html", page).encode()
    yield f"json/{stem}.json", json.dumps(document_json(document), allow_nan=False, indent=1).encode()
    for table in document.tables:
        for format in formats_of(table):
            yield _path(edition, table, format), block_file(document, table, format, f"{stem}--{table.name}")


def _latex(made: Sequence[Edition]) -> Iterator[File]:
    """The methods, and one document that shows every table."""
    texts = [block for edition in made if edition.item.name == "methods" for block in edition.document.blocks]
    paragraphs = [
        f"\\paragraph{{{escape(t.title)}.}} {escape(t.text)}\n" for t in texts if isinstance(t, Text)
    ]
    yield "methods.tex", (PREAMBLE + "\n".join(paragraphs)).encode()
    lines = ["\\documentclass{article}", f"\\usepackage{{{PACKAGES}}}", "\\usepackage[margin=2cm]{geometry}"]
    lines += ["\\begin{document}", "\\input{methods.tex}"]
    for edition in made:
        tables = [table for table in edition.document.tables if not table.download_only]
        lines += [*(f"\\input{{{_path(edition, table, 'tex')}}}" for table in tables), "\\clearpage"]
    yield "tables.tex", "\n".join([*lines, "\\end{document}\n"]).encode()
