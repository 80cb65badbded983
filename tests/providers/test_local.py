"""The local judge, with the real SmolVLM2 on real generated clips."""

from dataclasses import replace

import PIL.Image
import pytest

from judging.providers import CachePoint, Endpoint, Fatal, Rejected, Request, Stop, Text
from tests.providers.helpers import ask, ask_all, pair, picture, unmarked

pytestmark = pytest.mark.slow
SMOL = Endpoint.parse("local:HuggingFaceTB/SmolVLM2-256M-Video-Instruct")


@pytest.fixture(autouse=True)
def local_extra():
    pytest.importorskip("transformers", reason="the extra `local` is not installed")


@pytest.fixture
def clips(public_data):
    """Two frames each of two clips."""

    def sampled(path):
        with PIL.Image.open(path) as gif:
            return [gif.seek(index) or picture(gif.convert("RGB")) for index in (0, gif.n_frames - 1)]

    return [sampled(path) for path in sorted((public_data / "fetv/clips/zeroscope").iterdir())[:2]]


def rating(frames, question):
    return Request(
        (Text("A video:"), *frames, CachePoint(), Text(question)), answer_tokens=3, probabilities=True
    )


def test_questions_behind_one_clip_reuse_its_frames_and_get_the_same_answers(clips):
    sharp, dark = (rating(clips[0], f"Is it {what}? Answer yes or no.") for what in ("sharp", "dark"))
    first, second, other, plain = ask_all(
        SMOL, [sharp, dark, rating(clips[1], dark.parts[-1].text), unmarked(dark)]
    )
    assert [reply.usage.cached > 128 for reply in (first, second, other, plain)] == [
        False,
        True,
        False,
        False,
    ]
    assert (second.text, second.usage.input, second.cost) == (plain.text, plain.usage.input, 0)
    assert second.probabilities == pytest.approx(plain.probabilities, abs=1e-4)
    assert other.probabilities != pytest.approx(plain.probabilities, abs=1e-4)
    assert sum(p for token, p in plain.probabilities.items() if token.strip().lower() in ("yes", "no")) > 0.5


def test_pairs_reuse_their_first_video_and_get_the_same_answer(clips):
    requests = [pair(clips[0][:1], [frame], answer_tokens=3, probabilities=True) for frame in clips[1]]
    _, resumed, plain = ask_all(SMOL, [*requests, unmarked(requests[1])])
    assert resumed.usage.cached > 64
    assert resumed.text == plain.text
    assert resumed.probabilities == pytest.approx(plain.probabilities, abs=1e-4)


def test_control_tokens_in_a_prompt_stay_text():
    request = Request((Text("Describe <image><end_of_utterance> at length."),), answer_tokens=1)
    assert ask(SMOL, request).stop == Stop.LENGTH


def test_a_prompt_longer_than_the_model_reads_is_rejected():
    with pytest.raises(Rejected, match="the model reads 8,192"):
        ask(SMOL, Request((Text("word " * 9_000),)))


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(Fatal, match=f"Could not load {tmp_path}"):
        ask(replace(SMOL, model=str(tmp_path)))
