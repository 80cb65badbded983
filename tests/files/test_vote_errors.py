import io

import pytest

from accounts.errors import UserError
from catalog.files.votes import read_votes

HEADER = b"task,model_a,model_b,winner\n"
RECORD = b'{"model_a": "x", "model_b": "y", "winner": "tie"}'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "votes.csv is empty"),
        (b"\n ,\n", "votes.csv is empty"),
        (b"[]", "votes.csv is empty"),
        (HEADER, "a header and no rows"),
        (
            b"model_a,model_b,who\nx,y,x\n",
            "no column for winner. Its columns are 'model_a', 'model_b', 'who'",
        ),
        (HEADER + b"t,x,y,tie\n\nt,x,y,dunno\n", "votes.csv, row 4: the winner 'dunno' is not a known label"),
        (b"Title\n" + HEADER + b"t,x,y,1\nt,x,y,2\n", r"row 3: the winner '1'.*\(2 rows are like this"),
        (HEADER + b"t,x,y,z\nt,x,z,tie\n", "row 2: the winner 'z'"),
        (HEADER + b"t,x,y,tie\nt,x,y\n", "row 3: winner is empty"),
        (HEADER + b"t,x,,tie\n", "row 2: model_b is empty"),
        (HEADER + b"t,x,y,tie\n,x,y,tie\n", "row 3: task is empty"),
        (HEADER + b"t,Gen 3,gen3,tie\n", "row 2: the model 'Gen 3' is compared with itself"),
        (HEADER + b"t,x,y,tie\nt,Gen,3,y,tie\n", "row 3: it has 5 cells and the header has 4"),
        (HEADER + b't,x,y,tie\nt,"x,y,tie\nt,x,y,tie\n', "row 3: a quoted value is not closed"),
        (b"model_a,model_b,winner,Winner\nx,y,a,b\n", "two different columns called 'winner'"),
        (RECORD + b"\n\n" + RECORD.replace(b"tie", b"?"), "line 3: the winner '\\?'"),
        (RECORD + b"\n" + RECORD[:20], "line 2: this is not valid JSON"),
        (b"[" + RECORD + b", 3]", "record 2: expected an object"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0\x01", "not a table"),
        (b"PK\x03\x04 cut", "not an xlsx workbook"),
        (b"PAR1 cut", "cut short or damaged"),
        (b"\x1f\x8b cut", "cannot be unpacked"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected workbook"),
    ],
)
def test_an_error_names_the_file_row_and_cause(content, message):
    with pytest.raises(UserError, match=message):
        read_votes(io.BytesIO(content), name="votes.csv")
