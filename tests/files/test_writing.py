import csv
import io
import unicodedata

import polars as pl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from catalog.files.comparisons import COLUMNS
from catalog.files.votes import read_votes
from catalog.files.writing import votes_csv, write_csv

names = st.text("'=+-@\",;\t\n| aéÃ©猫#$\\", min_size=1, max_size=12) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12
)


def test_a_formula_stays_text_and_a_number_stays_a_number():
    text = write_csv(["=h", "n"], [["=1+1", -1.5], ["@x", None], ["-a", 2]])
    assert text == "'=h,n\n'=1+1,-1.5\n'@x,\n'-a,2\n"


@settings(max_examples=150)
@given(names.map(lambda name: unicodedata.normalize("NFC", name).strip()).filter(bool))
@example("=cmd|' /C calc'!A0")
@example("'=quoted")
@example("Ã")
@example("Guë Säbô-Feçbömô")
@example('a, "b"')
def test_an_export_reads_back_to_the_same_names(name):
    row = dict.fromkeys(COLUMNS, "") | {
        "task": name,
        "model_a": name,
        "model_b": "the other one",
        "rater": name,
    }
    frame = pl.DataFrame([row | {"winner": winner} for winner in ("model_a", "unanswered")])
    text = votes_csv(frame)
    assert not any(
        cell.startswith(tuple("=+-@")) for cells in csv.reader(io.StringIO(text)) for cell in cells
    )
    assert read_votes(io.BytesIO(text.encode())).equals(frame)
