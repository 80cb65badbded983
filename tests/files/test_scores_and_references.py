import io

import pytest

from accounts.errors import UserError
from catalog.files.reference import read_reference
from catalog.files.scores import load_scores, read_scores


def file(text):
    return io.BytesIO(text.encode())


def numbers(*cells):
    text = "task;model;score\n" + "".join(f"t{i};m;{cell}\n" for i, cell in enumerate(cells))
    return read_scores(file(text))["score"].to_list()


@pytest.mark.parametrize(
    "cells", [("1234.5", "-.25"), ("1,234.5", "-2.5E-1"), ("1.234,5", "−0,25"), ("1 234,5", "-25 %")]
)
def test_numbers_from_any_country(cells):
    assert numbers(*cells) == [1234.5, -0.25]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("1,234", "2"), "row 2: the score '1,234' could have a decimal comma"),
        (("0.5", "0,5"), "row 3: the score '0,5' has a decimal comma"),
        (("good",), "row 2: the score 'good' is not a number"),
        (("1e999",), "too large"),
        (("nan",), "has no scores"),
    ],
)
def test_unclear_numbers_are_refused(cells, message):
    with pytest.raises(UserError, match=message):
        numbers(*cells)


def test_a_missing_score_is_left_out_and_never_zero():
    frame, notes = load_scores(file("task,model,score\nt,x,\nt,y,1\n"))
    assert frame["model"].to_list() == ["y"]
    assert "1" in notes[0]


def test_paths_give_models_and_tasks():
    frame = read_scores(file("video,score\n/out/x/x_007.mp4,1\n/out/y/007.mp4,2\n"))
    assert frame.select("task", "model").rows() == [("007", "x"), ("007", "y")]


def test_several_score_columns_are_aspects():
    frame = read_scores(file("task,model,look,motion\nt,x,1,2\n"), columns={"score": "look, motion"})
    assert frame.select("aspect", "score").rows() == [("look", 1), ("motion", 2)]


def test_two_scores_for_one_clip_are_refused():
    with pytest.raises(UserError, match="row 3: this clip has another score in row 2"):
        read_scores(file("task,model,score\nt,x,1\nt,X,2\n"))


def test_a_reference_is_ranked_by_score_when_it_has_no_ranks():
    frame = read_reference(file("Model,Elo\nNA,900\nx,1100\ny,1100\nTotal,3100\n"))
    assert frame.rows() == [("x", 1, 1100), ("y", 1, 1100), ("NA", 3, 900)]


def test_ranks_as_leaderboards_print_them():
    assert read_reference(file("rank,model\n2nd,y\n#1,x\n")).rows() == [("x", 1, None), ("y", 2, None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model,rank\nx,1\nX,2\n", "row 3: the model 'X' is already listed in row 2"),
        ("model,rank\nx,1\ny,\n", "row 3: the model 'y' has no rank"),
        ("model,size\nx,1\n", "no column for rank"),
    ],
)
def test_reference_errors(text, message):
    with pytest.raises(UserError, match=message):
        read_reference(file(text))
