"""From an item and its options to its document."""

from dataclasses import replace

from accounts.errors import UserError
from reports.data import ProjectData
from reports.document import Block, Document, Figure, Table
from reports.items import Item
from reports.memo import Memo
from reports.options import Options

_DOCUMENTS = Memo(64)


def result(data: ProjectData, item: Item, options: Options) -> Document:
    options = options.only(item.takes)
    if item.either and options.study and options.judge:
        raise UserError("Choose a study or judges, not both. People and judges are never ranked together.")

    if options.judge:
        options = options.but(judge=tuple(judge.name for judge in data.named_judges(options.judge)))
    key = data.key, item.name, options
    return _DOCUMENTS.get(key, data.stamp, lambda: _finished(data, item, item.module.build(data, options)))


def _finished(data: ProjectData, item: Item, document: Document) -> Document:
    """Drops empty tables, and labels the parts that can be saved apart from the document's notes."""
    options = document.options.only(item.takes)
    study, judges = data.studies.get(options.study), [data.judges[name] for name in options.judge]
    simulated = data.project.simulated or (study is not None and study.simulated)
    caveats = ["Simulated data"] * simulated + ["Baseline judge"] * any(judge.is_baseline for judge in judges)
    labels = {"method": document.data.get("method", options.method), "caveat": ". ".join(caveats)}
    blocks: list[Block] = [
        replace(block, stamp=labels["caveat"]) if isinstance(block, Figure) else block
        for block in document.blocks
        if not isinstance(block, Table) or block.rows
    ]
    return replace(document, options=options, blocks=blocks, labels={k: v for k, v in labels.items() if v})
