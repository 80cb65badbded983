import json
from dataclasses import replace

import PIL.Image
import pytest

from judging.providers import Endpoint, Rejected, Request, Text
from tests.providers.helpers import ask, ask_all, frames, pair, picture

BASELINE = Endpoint.parse("baseline:pixels")
DEFECTS = {
    "blur": lambda video: frames(video, blur=1.5),
    "flicker": lambda video: frames(video, flicker=15),
    "frozen": lambda video: frames(video, step=0),
    "stutter": lambda video: [frames(video)[index] for index in (0, 0, 3, 3)],
    "shake": lambda video: [frames(video)[index] for index in (0, 3, 1, 3)],
    "black": lambda video: [picture(PIL.Image.new("RGB", (160, 96)), video)] * 4,
}


@pytest.mark.parametrize("defect", DEFECTS)
def test_a_defect_loses_in_both_orders(defect):
    requests = [pair(frames(1), DEFECTS[defect](2)), pair(DEFECTS[defect](1), frames(2))]
    assert [reply.text for reply in ask_all(BASELINE, requests)] == ["better", "worse"]


def test_equal_clips_tie_and_the_reply_says_what_it_is():
    reference = replace(frames(1, blur=9)[0], video=0)
    reply = ask(BASELINE, pair([reference, *frames(1)], frames(2)))
    assert (reply.text, reply.cost) == ("similar", 0)
    assert json.loads(reply.raw)["note"].startswith("Baseline")


def test_it_answers_in_the_words_of_the_question():
    choices = ("first", "second", "both good", "both bad")
    requests = [pair(frames(1, blur=blur), frames(2, blur=blur), choices=choices) for blur in (0, 4)]
    assert [reply.text for reply in ask_all(BASELINE, requests)] == ["both good", "both bad"]


def test_a_rating_follows_its_aspect():
    request = Request(tuple(frames(1, flicker=40)), probabilities=True, choices=("no", "yes"))
    sharp, steady = ask_all(
        BASELINE, [replace(request, aspect=a) for a in ("technical_quality", "flickering")]
    )
    assert (sharp.text, steady.text) == ("yes", "no")
    assert sharp.probabilities["yes"] > 0.5 > steady.probabilities["yes"]


@pytest.mark.parametrize("asked", [Request((Text("Write a task."),)), pair(aspect="tv_alignment")])
def test_it_refuses_what_pixels_cannot_tell(asked):
    with pytest.raises(Rejected, match="baseline"):
        ask(BASELINE, asked)


@pytest.mark.parametrize(("size", "count"), [((2, 2), 1), ((900, 4), 2)])
def test_tiny_clips_get_a_score(size, count):
    clip = frames(1, size=size, count=count)
    assert ask(BASELINE, Request(tuple(clip), choices=tuple("012345"))).text in tuple("012345")


def test_a_clip_is_measured_once_whichever_side_it_is_on():
    reads = []
    clip = [replace(frame, load=lambda frame=frame: reads.append(1) or frame.load()) for frame in frames(1)]
    ask_all(BASELINE, [pair(clip), pair(frames(1, blur=1), [replace(frame, video=2) for frame in clip])])
    assert len(reads) == len(clip)
