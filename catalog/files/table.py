"""A table of text whose rows know where they stand in the user's file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.names import word_key

ROW = "#row"

# Each field that a reader wants, with the headers that may hold it, the likeliest first.
Fields = Mapping[str, Sequence[str]]
Column = Callable[[], pl.Series]


@dataclass(frozen=True)
class Table:
    """Columns are made on demand, so those that no reader wants cost nothing."""

    name: str
    columns: Sequence[tuple[str, Column]]
    rows: pl.Series
    place: Callable[[int], str] = field(default="row {}".format)

    @property
    def header(self) -> list[str]:
        return [title for title, _ in self.columns]

    def error(self, row: int, cause: str) -> UserError:
        return UserError(f"{self.name}, {self.place(row)}: {cause}")

    def refuse(self, frame: pl.DataFrame, wrong: pl.Expr, cause: Callable[[dict[str, Any]], str]) -> None:
        """Raise for the first wrong row, and say how many more there are."""
        if len(found := frame.filter(wrong)):
            row = found.row(0, named=True)
            more = f" ({len(found):,} rows are like this.)" if len(found) > 1 else ""
            raise self.error(row[ROW], cause(row) + more)

    def refuse_empty(self, frame: pl.DataFrame, *names: str) -> None:
        for name in names:
            self.refuse(frame, pl.col(name) == "", f"{name} is empty.".format_map)

    def refuse_long(self, frame: pl.DataFrame, *names: str) -> None:
        longest = pl.max_horizontal(pl.col(names).str.len_bytes())
        cause = f"a name is longer than {limits.MAX_NAME_LENGTH:,} bytes, which is the limit."
        self.refuse(frame, longest > limits.MAX_NAME_LENGTH, cause.format_map)

    def find(self, fields: Fields, mapping: Mapping[str, str]) -> dict[str, str]:
        """The header of each field that the table has. A field mapped to "" is left out."""
        titles = {word_key(title): title for title in reversed(self.header)}
        found = {}
        for name, title in mapping.items():
            if name not in fields:
                raise UserError(f"{name!r} is no column to map. Choose from {', '.join(fields)}.")
            if title and word_key(title) not in titles:
                raise UserError(f"{self.name} has no column {title!r}. {self._listing()}")
            if title:
                found[name] = title if title in self.header else titles[word_key(title)]
        for name, aliases in fields.items():
            free = (titles[key] for key in map(word_key, aliases) if key in titles)
            if name not in mapping and (title := next((t for t in free if t not in found.values()), "")):
                found[name] = title
        return found

    def require(self, found: Mapping[str, str], *names: str) -> None:
        if missing := [name for name in names if name not in found]:
            raise UserError(
                f"{self.name}: the header has no column for {', '.join(missing)}. {self._listing()} "
                f"Rename one, or map it with --column {missing[0]}=NAME."
            )

    def select(self, titles: Mapping[str, str]) -> pl.DataFrame:
        """The named columns as trimmed text, with ROW. Empty rows and repeats of the header are left out."""
        chosen = {}
        for name, title in titles.items():
            matches = [column for other, column in self.columns if word_key(other) == word_key(title)]
            cells = matches[0]()
            size = int(cells.str.len_bytes().cast(pl.Int64).sum())
            limits.check_limit(self.name, size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
            chosen[name] = _tidy(cells)
            if any(not chosen[name].equals(_tidy(other())) for other in matches[1:]):
                raise UserError(f"{self.name} has two different columns called {title!r}. Rename one.")
        frame = pl.DataFrame({**chosen, ROW: self.rows})
        unwanted = pl.all_horizontal(pl.col(name) == "" for name in titles)
        if len(titles) > 1:
            unwanted |= pl.all_horizontal(pl.col(name) == title for name, title in titles.items())
        if (frame := frame.filter(~unwanted)).is_empty():
            raise UserError(f"{self.name} is empty: it has a header and no rows.")
        return frame

    def _listing(self) -> str:
        shown = ", ".join(repr(title[:40]) for title in self.header[:30])
        return f"Its columns are {shown}{', …' if len(self.header) > 30 else ''}."


def _tidy(column: pl.Series) -> pl.Series:
    # Values repeat heavily, so the work is done on the distinct ones.
    column = column.fill_null("")
    distinct = column.unique()
    tidy = distinct.str.replace_all(r"^[\s\x{feff}\x{200b}]+|[\s\x{feff}\x{200b}]+$|\x00", "")
    tidy = tidy.str.normalize("NFC")
    changed = distinct != tidy
    return column.replace(distinct.filter(changed), tidy.filter(changed)) if changed.any() else column
