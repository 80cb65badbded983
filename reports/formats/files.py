"""The files that a document's tables and figures can be saved as."""

from reports.document import Document, Figure, Table
from reports.formats.data import table_csv
from reports.formats.latex import table_latex

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}


def formats_of(block: Table | Figure) -> tuple[str, ...]:
    if isinstance(block, Figure):
        return "svg", "pdf"
    return ("csv",) if block.download_only else ("csv", "tex")


def block_file(document: Document, block: Table | Figure, format: str, stem: str) -> bytes:
    """`stem` is the file's name, which labels a LaTeX table."""
    if isinstance(block, Figure):
        from reports.charts.files import figure_file

        return figure_file(block, format)
    return (table_csv(block, document) if format == "csv" else table_latex(block, document, stem)).encode()
