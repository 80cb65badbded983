import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.aspects.guidelines import OVERALL
from judging.ledger.work import Answer, Unreadable
from judging.modes import MODES


def read(text, mode="rubric", rationale=False, cut_off=False):
    try:
        return MODES[mode].ask(OVERALL).read(Answer(text, cut_off=cut_off), rationale)
    except Unreadable:
        return None


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("better", "model_a"),
        ("**Better**.", "model_a"),
        (" `WORSE`\n", "model_b"),
        ("_Similar_!", "tie"),
        ('"similar"', "tie"),
        ("Answer: worse", "model_b"),
        ("**Final answer:** Better", "model_a"),
        ('```json\n{"answer": "worse"}\n```', "model_b"),
        ("<answer>better</answer>", "model_a"),
        ("\\boxed{similar}", "tie"),
        ("The first video is better.", "model_a"),
        ("The first video is slightly worse than the second.", "model_b"),
        ("They are similar.", "tie"),
        ("Worse. The second video follows the prompt better.", "model_b"),
        ("Better, because the second one flickers.", "model_a"),
        ("The second one is blurred.\n\nBetter", "model_a"),
        ("not better", None),
        ("Not better.", None),
        ("It isn't worse", None),
        ("no better", None),
        ("better or worse", None),
        ("better/worse", None),
        ("Better? No.", None),
        ("Better\nWorse", None),
        ("Better. Actually, worse.", None),
        ("The second video is better.", None),
        ("It is worse.", "model_b"),
        ("The second video is sharper. It is better.", None),
        ("Video 2 keeps the cat whole.\nOverall, it is clearly better.", None),
        ("Video 2: better", None),
        ("Second video:\nbetter", None),
        ("Both are better", None),
        ("dissimilar", None),
        ("Better lighting alone does not decide it.", None),
        ("I would need a better look.", None),
        ("Answer: better\nAnswer: worse", None),
        ("", None),
    ],
)
def test_a_pair_answer_is_a_statement_and_not_a_word_in_prose(text, winner):
    assert read(text) == winner


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("The first video is better. But its cat has five legs.\nAnswer: worse", "model_b"),
        ("Sharper, and better lit. Answer: **better**", "model_a"),
        ("Both show it.\nAnswer:\nsimilar", "tie"),
        ("Worse. It flickers.", "model_b"),
        ("The first video is better. But its cat has five legs.", None),
    ],
)
def test_with_a_rationale_the_closing_answer_counts(text, winner):
    assert read(text, rationale=True) == winner


def test_words_at_a_cut_are_no_answer():
    assert read("Looking closely. The first video is better", cut_off=True) is None
    assert read("Better. The first video has a sharper and", cut_off=True) == "model_a"


@pytest.mark.parametrize(
    ("text", "score"),
    [("4", 4), ("0.", 0), ("**3.5**", 3.5), ("Score: 5/5", 5), ("2 out of 5", 2), ("1. A cat.\nAnswer: 3", 3)]
    + [(text, None) for text in ("6", "-1", "4/10", "3-4", "3 or 4", "1. A cat is shown.", "45", "5.5")],
)
def test_a_score_lies_on_the_scale(text, score):
    assert read(text, "absolute") == score


@given(st.text(), st.sampled_from(list(MODES)), st.booleans())
def test_any_text_is_an_answer_or_unreadable(text, mode, rationale):
    assert read(text, mode, rationale) in (None, "model_a", "model_b", "tie", *range(6))
