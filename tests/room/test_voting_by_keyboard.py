import pytest
from playwright.sync_api import expect

from annotation.check_pairs import add_check_pair
from annotation.studies import change_study
from catalog.storage import local_path, store
from tests.support.catalog import fill_project
from tests.support.room import brightness, vote, wait_until_allowed, wait_until_saved

PRESS = """(events) => events.forEach((event) =>
    document.body.dispatchEvent(new KeyboardEvent("keydown", {...event, bubbles: true})))"""


def test_each_vote_is_stored_for_the_clip_that_was_on_that_side(seat, visit, stored):
    annotator = seat(4)
    page = visit(annotator)
    for _ in range(6):
        left, right = brightness(page)
        vote(page, "ArrowLeft" if left > right else "ArrowRight")
    expect(page.get_by_role("heading", name="You are done")).to_be_visible()
    votes = stored(annotator)
    assert len(votes) == 6
    for cast in votes:
        names = cast.assignment.left_model.name, cast.assignment.right_model.name
        assert cast.choice == ("left" if names[0] < names[1] else "right")
        assert cast.seconds >= 0.5
        assert 0 < cast.watched <= 1


@pytest.mark.slow
def test_a_held_key_and_a_double_press_vote_once(seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    wait_until_allowed(page)
    page.evaluate(PRESS, [{"key": "ArrowLeft"}, {"key": "ArrowLeft"}, {"key": "k"}])
    wait_until_allowed(page)
    page.evaluate(PRESS, [{"key": "ArrowLeft", "repeat": True}])
    vote(page, "ArrowDown")
    assert [cast.choice for cast in stored(annotator)] == ["left", "tie"]


@pytest.mark.slow
def test_space_after_a_click_on_a_choice_pauses(seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    page.get_by_role("button", name="B is better").click()
    wait_until_allowed(page)
    page.keyboard.press("Space")
    expect(page.get_by_label("Play", exact=True)).to_have_attribute("aria-pressed", "false")
    wait_until_saved(page)
    assert [cast.choice for cast in stored(annotator)] == ["right"]


@pytest.mark.slow
def test_a_clip_hidden_by_the_flip_is_not_being_watched(seat, visit, stored):
    annotator = seat(min_watch=2)
    page = visit(annotator)
    page.keyboard.press("x")
    page.wait_for_timeout(2500)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#said")).to_contain_text("Not counted")
    page.keyboard.press("x")
    vote(page, "ArrowRight")
    assert [(cast.choice, cast.seconds > 2, cast.watched > 0.5) for cast in stored(annotator)] == [
        ("right", True, True)
    ]


@pytest.mark.slow
def test_undo_goes_back_pair_by_pair_also_after_a_reload(seat, visit, stored):
    annotator = seat(four_choices=True)
    page = visit(annotator)
    first = brightness(page)
    vote(page, "ArrowUp")
    vote(page, "ArrowLeft")
    vote(page, "u")
    page.reload()
    vote(page, "u")
    assert brightness(page) == first
    vote(page, "ArrowDown")
    assert [cast.choice for cast in stored(annotator)] == ["both_bad"]


@pytest.mark.slow
def test_the_last_vote_of_a_study_can_be_undone_with_its_note(seat, visit, stored):
    annotator = seat(2)
    page = visit(annotator)
    wait_until_allowed(page)
    page.get_by_label("Note").fill("close call")
    page.keyboard.press("Enter")
    vote(page, "ArrowLeft")
    expect(page.get_by_role("heading", name="You are done")).to_be_visible()
    page.keyboard.press("u")
    vote(page, "ArrowRight")
    expect(page.get_by_role("heading", name="You are done")).to_be_visible()
    assert [(cast.choice, cast.note) for cast in stored(annotator)] == [("right", "close call")]


@pytest.mark.slow
def test_a_note_takes_the_keys_and_goes_with_one_answer(seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    wait_until_allowed(page)
    page.keyboard.press("n")
    page.keyboard.type("back leg flickers?")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    vote(page, "k")
    vote(page, "ArrowRight")
    assert [(cast.choice, cast.note) for cast in stored(annotator)] == [
        ("skip", "back leg flickers?"),
        ("right", ""),
    ]


@pytest.mark.slow
def test_a_clip_that_cannot_play_can_be_reported_but_not_voted_on(seat, visit, stored, project):
    filled = fill_project(project, 2, 1)
    video = filled.clips[0].video
    video.playable = store(local_path(video.playable).read_bytes()[:40], ".mp4")
    video.save()
    annotator = seat(filled=filled)
    page = visit(annotator)
    is_left = "Clip A" in page.get_by_text("cannot be played").inner_text()
    page.wait_for_timeout(600)
    for key in ("ArrowDown", "c", "ArrowLeft" if is_left else "ArrowRight"):
        page.keyboard.press(key)
    wait_until_saved(page)
    [cast] = stored(annotator)
    assert cast.choice == ("broken_left" if cast.assignment.left_clip == filled.clips[0] else "broken_right")


@pytest.mark.slow
def test_practice_explains_the_answer_and_waits(seat, visit, stored):
    annotator = seat()
    best, *_, worst = annotator.filled.clips
    add_check_pair(annotator.study, "practice", best.pk, worst.pk, explanation="The wall should be bright.")
    page = visit(annotator)
    left, right = brightness(page)
    vote(page, "ArrowRight" if left > right else "ArrowLeft")
    expect(page.locator("#feedback")).to_contain_text(
        f"Look again. The expected answer is “{'BA'[left > right]} is"
    )
    expect(page.locator("#feedback")).to_contain_text("The wall should be bright.")
    assert brightness(page) == [left, right]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Practice", exact=True)).to_be_hidden()
    vote(page, "ArrowLeft")
    assert [cast.assignment.phase for cast in stored(annotator)] == ["practice", "cold_start"]


@pytest.mark.slow
def test_instructions_come_back_only_when_changed_and_dialogs_take_no_votes(seat, visit, stored):
    annotator = seat()
    page = visit(annotator)
    wait_until_allowed(page)
    page.reload()
    wait_until_allowed(page)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    change_study(annotator.study, instructions="Ignore watermarks.")
    page.reload()
    expect(page.get_by_text("Ignore watermarks.")).to_be_visible()
    wait_until_saved(page)
    assert stored(annotator) == []
