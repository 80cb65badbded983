import polars as pl

from catalog.files.names import name_key

SHOWN = 5


def unify_spellings(frame: pl.DataFrame, columns: list[str], what: str) -> tuple[pl.DataFrame, list[str]]:
    """Give each name its most frequent spelling. Returns the frame, and notes on what changed."""
    distinct = pl.concat([frame[column].unique() for column in columns]).unique()
    if len({name_key(name) for name in distinct}) == len(distinct):
        return frame, []
    counts = pl.concat([frame[column] for column in columns]).alias("name").value_counts()
    usual: dict[str, str] = {}
    changes = {}
    for name in counts.sort("count", "name", descending=[True, False])["name"]:
        if usual.setdefault(name_key(name), name) != name:
            changes[name] = usual[name_key(name)]
    notes = [
        f"The {what} {old!r} is read as {new!r}: they differ only in case or spacing."
        for old, new in list(changes.items())[:SHOWN]
    ]
    if len(changes) > SHOWN:
        notes.append(f"So are {len(changes) - SHOWN:,} more {what} spellings.")
    return frame.with_columns(pl.col(columns).replace(changes)), notes
