import pytest

from catalog.aspects.built_in import BUILT_IN
from judging.ledger.work import Answer, Unreadable
from judging.modes import MODES


def read(mode, text="", probabilities=None, aspect="flickering"):
    return MODES[mode].ask(BUILT_IN[aspect]).read(Answer(text, probabilities), False)


def test_a_rating_sums_each_words_spellings():
    listed = {"Yes": 0.3, " yes": 0.15, "**Yes": 0.15, "No": 0.1, " NO": 0.1, "Not": 0.1, "yesterday": 0.1}
    assert read("yes-no", "No", listed) == pytest.approx(0.75)


def test_the_pair_of_words_suits_the_aspect():
    listed = {"yes": 0.1, "no": 0.1, "good": 0.3, "bad": 0.1, "high": 0.1, "low": 0.3}
    assert read("good-bad", "", listed) == read("per-aspect", "", listed) == pytest.approx(0.75)
    assert read("good-bad", "", listed, "light_change") == pytest.approx(0.25)
    assert read("per-aspect", "", listed, "light_change") == pytest.approx(0.5)


@pytest.mark.parametrize("listed", [None, {}, {"The": 0.9}, {"yes": 0.6}, {"yes": 0.3, "The": 0.4}])
def test_a_missing_probability_is_no_score_whatever_the_text_says(listed):
    with pytest.raises(Unreadable):
        read("yes-no", "yes", listed)


def test_a_word_too_unlikely_to_be_listed_cannot_move_the_rating():
    assert read("yes-no", "No", {"No": 0.97, "The": 0.02, "It": 0.0001}) == 0


@pytest.mark.parametrize(
    ("text", "score"), [("85", 0.85), ("0", 0), ("Score: 100/100", 1), ("**7.5**", 0.075)]
)
def test_a_written_score(text, score):
    assert read("written", text) == pytest.approx(score)


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("First.", "model_a"),
        ("The second video is better.", "model_b"),
        ('"Both good"', "both_good"),
        ("Answer: both are bad", "both_bad"),
        ("both low", "both_bad"),
    ],
)
def test_a_four_way_choice(text, winner):
    assert read("four-way", text) == winner


@pytest.mark.parametrize(
    ("mode", "text"),
    [
        ("written", "101"),
        ("written", "-5"),
        ("written", "8/10"),
        ("written", "I see 3 dogs."),
        ("four-way", "both"),
        ("four-way", "The first video is worse."),
        ("four-way", "First, look at the sky."),
    ],
)
def test_anything_else_is_unreadable(mode, text):
    with pytest.raises(Unreadable):
        read(mode, text)
