"""Numbers as spreadsheets in any country write them."""

import polars as pl

from catalog.files.table import Table

MISSING = ("", "na", "n/a", "nan", "none", "null", "#n/a", "-", "–", "—")
POINT = r"^[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][+-]?\d+)?$"
COMMA = r"^[+-]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)([eE][+-]?\d+)?$"


def parse_numbers(table: Table, frame: pl.DataFrame, column: str) -> pl.DataFrame:
    """Turn a text column into floats, with null for a missing value. One column has one decimal mark."""
    text = pl.col(column).str.normalize("NFKC").str.replace("−", "-").str.replace_all(r"\s*%$|['’]", "")
    text = text.str.replace_all(r" (\d{3})", "$1")
    frame = frame.with_columns(
        digits=text,
        point=text.str.contains(POINT),
        comma=text.str.contains(COMMA),
        missing=pl.col(column).str.to_lowercase().is_in(MISSING),
    )
    digits, point, comma, missing = (pl.col(name) for name in ("digits", "point", "comma", "missing"))

    def refuse(wrong: pl.Expr, cause: str) -> None:
        table.refuse(frame, wrong, lambda row: f"the {column} {row[column][:80]!r} {cause}")

    refuse(~(point | comma | missing), "is not a number.")
    by_point, by_comma = frame.select(a=(point & ~comma).any(), b=(comma & ~point).any()).row(0)
    if by_point:
        refuse(comma & ~point, "has a decimal comma, and other rows have a decimal point.")
    elif not by_comma:
        refuse(
            digits.str.contains(","),
            "could have a decimal comma or a thousands comma. Write it with a point.",
        )
    digits = digits.str.replace_all(".", "", literal=True).str.replace(",", ".") if by_comma else digits
    number = digits.str.replace_all(",", "").cast(pl.Float64, strict=False)
    number = pl.when(~missing).then(
        number / pl.when(pl.col(column).str.ends_with("%")).then(100).otherwise(1)
    )
    refuse(number.is_null() & ~missing, "is not a number.")
    refuse(number.is_infinite(), "is too large.")
    return frame.with_columns(number.alias(column)).drop("digits", "point", "comma", "missing")
