"""The same votes, saved in every way that people save them."""

import gzip
import io
import json
from collections import namedtuple

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from accounts.errors import UserError
from catalog.files.votes import read_votes

HEADER = ["task", "model_a", "model_b", "winner"]
ROWS = [["007", "NA", "Façade 1.10", "model_a"], ["1e3", "null", "NA", "tie"]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CSV = "".join(",".join(row) + "\n" for row in [HEADER, *ROWS])


def parquet():
    pl.DataFrame(RECORDS).write_parquet(file := io.BytesIO())
    return file.getvalue()


def workbook(**sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return file.getvalue()


FILES = {
    "plain": CSV.encode(),
    "tabs": CSV.replace(",", "\t").encode(),
    "semicolons and a hint": ("sep=;\n" + CSV.replace(",", ";")).encode(),
    "spaces after commas": CSV.replace(",", ", ").replace("null", '"null"').encode(),
    "windows": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CSV.replace("\n", "\r").encode(),
    "byte order mark": CSV.encode("utf-8-sig"),
    "unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "decomposed accents": CSV.replace("ç", "c\u0327").encode(),
    "title and empty rows": ("Votes, week 1, all, of, them\n\n" + CSV.replace("\n", "\n,,,\n\n")).encode(),
    "typed header": CSV.replace("model_a,model_b,winner", "Model A,MODEL-B, Winner ").encode(),
    "trailing separators": CSV.replace("model_a\n", "model_a,,\n").encode(),
    "header repeated": CSV.replace("1e3", ",".join(HEADER) + "\n1e3").encode(),
    "gzip": gzip.compress(CSV.encode()),
    "json": json.dumps(RECORDS, indent=2).encode(),
    "json with a number": json.dumps(RECORDS).replace('"1e3"', "1e3").encode(),
    "json wrapped": json.dumps({"version": 1, "votes": RECORDS}).encode(),
    "json columns": pd.DataFrame(RECORDS).to_json().encode(),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "parquet": parquet(),
    "xlsx": workbook(Notes=[["Read me"]], Votes=[[], ["Week 1"], HEADER, ROWS[0], [], ROWS[1]]),
}
IN_PYTHON = {
    "dicts": RECORDS,
    "lists": [HEADER, *ROWS],
    "named tuples": [namedtuple("Vote", HEADER)(*row) for row in ROWS],
    "columns": pl.DataFrame(RECORDS).to_dict(as_series=False),
    "polars": pl.DataFrame(RECORDS),
    "pandas": pd.DataFrame(RECORDS),
    "pandas with an index": pd.DataFrame(RECORDS).set_index("task"),
}


def read(source):
    return [list(row) for row in read_votes(source).select(HEADER).rows()]


@pytest.mark.parametrize("form", FILES)
def test_every_saved_form_gives_the_same_text(form):
    assert read(io.BytesIO(FILES[form])) == ROWS


@pytest.mark.parametrize("form", IN_PYTHON)
def test_rows_and_frames_give_the_same_text(form):
    assert read(IN_PYTHON[form]) == ROWS


def test_a_chinese_spreadsheet_keeps_its_names():
    text = "task,model_a,model_b,winner\n一只猫在草地上奔跑,可灵,通义万相,更好\n"
    assert read(io.BytesIO(text.encode("gb18030"))) == [["一只猫在草地上奔跑", "可灵", "通义万相", "model_a"]]


def test_whole_numbers_in_a_workbook_gain_no_decimals():
    file = workbook(Votes=[HEADER, [7, 1.5, "b", "tie"]])
    assert read(io.BytesIO(file)) == [["7", "1.5", "b", "tie"]]


def test_two_sheets_of_votes_are_not_guessed_between():
    with pytest.raises(UserError, match=r"several sheets \(One, Two\)"):
        read(io.BytesIO(workbook(One=[HEADER, ROWS[0]], Two=[HEADER, ROWS[1]])))


def test_errors_give_a_workbooks_own_row_number():
    with pytest.raises(UserError, match="row 6: the winner 'x'"):
        read(io.BytesIO(workbook(Votes=[[], ["Week 1"], HEADER, ROWS[0], [], ["t", "p", "q", "x"]])))


def test_a_path_is_neither_a_glob_nor_a_url(tmp_path):
    (tmp_path / "votes[1].csv").write_text(CSV, encoding="utf-8")
    assert read(tmp_path / "votes[1].csv") == ROWS
    for path in (f"{tmp_path}/*.csv", f"file://{tmp_path}/votes[1].csv"):
        with pytest.raises(UserError, match="cannot be read: No such file"):
            read(path)
