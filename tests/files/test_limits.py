"""Files past a limit are refused by a process that could not hold what they ask for."""

import gzip
import io
import subprocess
import sys
import zipfile

import polars as pl
import pytest
import xlsxwriter

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.votes import read_votes

HEADER = ["model_a", "model_b", "winner"]
SHEET = "xl/worksheets/sheet1.xml"
CAPPED_READER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from accounts.errors import UserError
from catalog.files.votes import read_votes
for path in sys.argv[1:]:
    try:
        read_votes(path)
    except UserError as error:
        print(error)
"""


def write_packed_workbook(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, True, 1) as archive,
        archive.open(SHEET, "w") as sheet,
    ):
        for _ in range(65):
            sheet.write(b" " * 2**24)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap is Linux's")
def test_each_limit_is_refused_under_a_memory_cap(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    (tmp_path / "long.csv").write_text(",".join(HEADER) + "\n" * (limits.MAX_ROWS + 2))
    (tmp_path / "wide.csv").write_text(",".join(HEADER) + "," * 5000 + "\n")
    (tmp_path / "cells.csv").write_text(",".join(HEADER) + "," * 900 + "\n" * 1_000_000)
    (tmp_path / "deep.json").write_text("[" * 1_000_000)
    (tmp_path / "many.json").write_text("[" + "{}," * 11_000_000 + "{}]")
    (tmp_path / "packed.gz").write_bytes(gzip.compress(b" " * 2**24) * 65)
    write_packed_workbook(tmp_path / "packed.xlsx")
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write(1_000_000, 900, "x")
    with xlsxwriter.Workbook(tmp_path / "repeated.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 40_000)
    pl.select(a=pl.repeat(True, limits.MAX_ROWS + 1)).write_parquet(tmp_path / "long.parquet")
    causes = {
        "large.csv": "bytes",
        "long.csv": "rows",
        "wide.csv": "columns",
        "cells.csv": "cells",
        "deep.json": "levels of nesting",
        "many.json": "lists and objects",
        "packed.gz": "bytes",
        "packed.xlsx": "bytes when unpacked",
        "far.xlsx": "cells",
        "repeated.xlsx": "bytes when unpacked",
        "long.parquet": "rows",
    }
    command = [sys.executable, "-c", CAPPED_READER, *(str(tmp_path / name) for name in causes)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    for (name, cause), line in zip(causes.items(), result.stdout.splitlines(), strict=True):
        assert name in line
        assert line.endswith(f"{cause}, which is the limit.")


def test_a_parquet_file_is_measured_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    pl.DataFrame({"unread": ["x" * 200_000]}).write_parquet(file := io.BytesIO(), statistics=False)
    with pytest.raises(UserError, match="bytes when unpacked"):
        read_votes(io.BytesIO(file.getvalue()))


def test_brackets_inside_text_are_not_nesting():
    text = '[{"model_a": "\\"' + "[" * 100 + '\\\\", "model_b": "y", "winner": "tie"}]'
    assert len(read_votes(io.BytesIO(text.encode()))) == 1


def test_a_name_has_a_limit():
    with pytest.raises(UserError, match="row 1: a name is longer than"):
        read_votes([{"model_a": "x" * 100_000, "model_b": "y", "winner": "tie"}])
