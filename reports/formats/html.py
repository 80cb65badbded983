"""A document as a piece of HTML, for a page, the offline report or a public page."""

from collections.abc import Sequence
from html import escape
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from reports.document import Block, Cell, Clips, Document, Figure, Kind, Link, Table, show

LONG_TABLE = 70  # Rows. A longer table scrolls within the page.


class Places:
    """Where the things that a document refers to are. Here there is nothing but the figures beside it."""

    interactive = False

    def link(self, link: Link) -> str:
        return ""

    def image(self, figure: Figure) -> str:
        return f"{figure.name}.svg"

    def downloads(self, block: Table | Figure) -> Sequence[tuple[str, str]]:
        """Each format, and its URL."""
        return ()

    def player(self, clips: Clips) -> dict[str, Any] | None:
        return None


def document_html(document: Document, places: Places) -> SafeString:
    facts = [(fact.label, mark_safe(_cell(fact.cell, fact.kind, places))) for fact in document.facts]
    blocks = [_block(block, places) for block in document.blocks]
    return render_to_string("reports/document.html", {"document": document, "facts": facts, "blocks": blocks})


def _block(block: Block, places: Places) -> dict[str, Any]:
    if isinstance(block, Table):
        block = block if block.download_only else block.without_blank_columns()
        body = "" if block.download_only else _body(block, places)
        long = len(block.rows) > LONG_TABLE
        return {
            "table": block,
            "body": body,
            "long": long,
            "hint": block.hint * places.interactive,
            "downloads": places.downloads(block),
        }
    if isinstance(block, Figure):
        return {"figure": block, "image": places.image(block), "downloads": places.downloads(block)}
    return {"player": places.player(block)} if isinstance(block, Clips) else {"text": block}


def _body(table: Table, places: Places) -> SafeString:
    # Not in the template, which is ten times slower on a table of thousands of cells.
    rows = ("".join(_td(cell, column.kind, places) for column, cell in row) for row in table.cells())
    return mark_safe("".join(f"<tr>{row}</tr>\n" for row in rows))


def _td(cell: Cell, kind: Kind, places: Places) -> str:
    style = "num" if kind is not Kind.TEXT else "name" if len(str(cell.value)) > 16 else "word"
    return f'<td class="{style}">{_cell(cell, kind, places)}</td>'


def _cell(cell: Cell, kind: Kind, places: Places) -> str:
    html = escape(show(cell.value, kind))
    html = f"<bdi>{html}</bdi>" if kind is Kind.TEXT and not html.isascii() else html
    if cell.link and (url := places.link(cell.link)):
        html = f'<a href="{escape(url)}">{html}</a>'
    return f"{html} <small>{interval}</small>" if (interval := cell.interval(kind)) else html
