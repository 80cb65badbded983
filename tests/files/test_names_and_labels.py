import io

import pytest

from accounts.errors import UserError
from catalog.files.mapping import column_pairs, label_pairs
from catalog.files.votes import load_votes, read_votes, to_comparisons
from ranking.comparisons import Outcome


def votes(*rows, header="model_a,model_b,winner"):
    return io.BytesIO("\n".join([header, *rows]).encode())


def winners(*rows, **options):
    return read_votes(votes(*rows), **options)["winner"].to_list()


def test_spellings_of_one_name_are_one_model_and_the_user_is_told():
    file = load_votes(votes("Gen 3,Sora,a", "gen3,Sora,b", "Sora,Gen 3,tie"))
    assert to_comparisons(file.frame).models == ("Gen 3", "Sora")
    assert "'gen3' is read as 'Gen 3'" in file.notes[0]


def test_the_winner_may_be_a_models_name():
    assert winners("x,y,Y", "y,x,y", "x,y,draw") == ["model_b", "model_a", "tie"]


def test_other_rows_tell_whether_a_is_a_name_or_a_side():
    assert winners("B,A,A", "C,A,C") == ["model_b", "model_a"]
    assert winners("B,A,A", "C,D,A") == ["model_a", "model_a"]


def test_a_label_that_could_be_a_name_or_a_side_is_asked_about():
    with pytest.raises(UserError, match="row 2: the winner 'A' could be a model's name or a side"):
        winners("B,A,A")
    assert winners("B,A,A", labels={"A": "name"}) == ["model_b"]
    assert winners("B,A,A", labels={"A": "model_a"}) == ["model_a"]


def test_columns_and_labels_are_mapped_by_options():
    frame = read_votes(
        votes("x,y,1,p,u", "x,y,A=B?,q,u", header="one,two,pick,prompt,who"),
        columns=column_pairs(["model_a=One", "model_b=two", "winner=pick", "task=", "annotator=who"]),
        labels=label_pairs(["1=model_b", "A=B?=tie"]),
    )
    assert frame.select("task", "model_a", "winner", "rater").rows() == [
        ("", "x", "model_b", "u"),
        ("", "x", "tie", "u"),
    ]


def test_unknown_labels_can_be_unanswered_but_never_ties():
    assert winners("x,y,oops", "x,y,", "x,y,a", labels={"*": "unanswered"}) == ["unanswered"] * 2 + [
        "model_a"
    ]
    with pytest.raises(UserError, match="can only mean unanswered"):
        winners("x,y,oops", labels={"*": "tie"})


def test_comparisons_index_sorted_names():
    rows = ("z,a,both bad,t2,Cold start", "a,m,model_b,t1,adaptive")
    c = to_comparisons(read_votes(votes(*rows, header="model_a,model_b,winner,task,phase")), both_orders=True)
    assert (c.models, c.tasks, c.raters, c.both_orders) == (("a", "m", "z"), ("t1", "t2"), ("",), True)
    assert (c.first.tolist(), c.second.tolist(), c.task.tolist()) == ([2, 0], [0, 1], [1, 0])
    assert c.outcome.tolist() == [Outcome.BOTH_BAD, Outcome.SECOND]
    assert c.cold_start.tolist() == [True, False]


def test_a_full_export_counts_only_the_votes_that_stand():
    file = load_votes(votes("x,y,a,undone", "x,y,b,", header="model_a,model_b,winner,left_out"))
    assert file.frame["winner"].to_list() == ["model_b"]
    assert "left_out do not count: 1" in file.notes[0]
