"""The pairs behind a number, each with its votes counted."""

import math

import numpy as np

from accounts.errors import UserError
from ranking.phrases import counted
from reports import sources
from reports.cells import MODEL, PAIRS_CAPTION, RECORD, TASK
from reports.data import NothingToShow, ProjectData, named
from reports.document import Cell, Column, Document, Kind, Table
from reports.options import Options

PAIRS_ON_A_PAGE = 50


def in_report(data: ProjectData, options: Options) -> list[Options]:
    return []  # A report holds the votes themselves.


def build(data: ProjectData, options: Options) -> Document:
    chosen = sources.either(data, options)
    tasks, models, records = chosen.records
    model, other = (name and named(name, models, "model") for name in (options.model, options.against))
    task = options.task and named(options.task, tasks, "task")
    chosen = chosen.but(model=model, against=other, task=task)
    kept = records.task == tasks.index(task) if task else np.ones(len(records.task), bool)
    for index in map(models.index, filter(None, (model, other))):
        kept &= (records.low == index) | (records.high == index)
    if not len(found := np.flatnonzero(kept)):
        raise NothingToShow(f"No {chosen.noun} from {chosen.description} is on such a pair.")
    pages = math.ceil(len(found) / PAIRS_ON_A_PAGE)
    if not 1 <= options.page <= pages:
        raise UserError(f"There is no page {options.page}: the list has {counted(pages, 'page')}.")
    rows = []
    for i in found[(options.page - 1) * PAIRS_ON_A_PAGE :][:PAIRS_ON_A_PAGE]:
        pair, record = (models[records.low[i]], models[records.high[i]]), records.counts[i]
        if pair[1] == model or pair[0] == other:
            pair, record = (pair[1], pair[0]), record[[1, 0, 2, 3]]
        link = chosen.link("pair", task=tasks[records.task[i]], model=pair[0], against=pair[1])
        rows.append([*(Cell(name, link=link) for name in (link.options.task, *pair)), *map(int, record)])
    left_out = Column("unanswered", "Skipped" if chosen.study else "Failed", Kind.COUNT)
    answers = counted(int(records.counts[found, :3].sum()), chosen.noun)
    return Document(
        "Pairs and votes",
        chosen.options,
        f"{counted(len(found), 'pair')} with {answers}, from {chosen.description}.",
        blocks=[
            Table(
                "pairs",
                "Pairs",
                [TASK, MODEL, Column("against", "Against"), *RECORD, left_out],
                rows,
                *PAIRS_CAPTION,
            )
        ],
        notes=chosen.notes,
        choices={
            **chosen.choices,
            "model": ["", *models],
            "against": ["", *models],
            "task": ["", *filter(None, tasks)],
        },
        pages=pages,
    )
