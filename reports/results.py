"""From an item and its options to its document."""

from dataclasses import replace

from accounts.errors import UserError
from reports.data import ProjectData
from reports.document import Document, Table
from reports.items import Item
from reports.memo import Memo
from reports.options import Options

_DOCUMENTS = Memo(64)


def result(data: ProjectData, item: Item, options: Options) -> Document:
    options = options.only(item.takes)
    if item.either and options.study and options.judge:
        raise UserError("Choose a study or judges, not both. People and judges are never ranked together.")

    def build() -> Document:
        document = item.module.build(data, options)
        blocks = [block for block in document.blocks if not isinstance(block, Table) or block.rows]
        return replace(document, options=document.options.only(item.takes), blocks=blocks)

    return _DOCUMENTS.get((data.key, item.name, options), data.stamp, build)
