"""Reuse of a prefix on other architectures: tiny models with random weights, loaded from a folder."""

import pytest

from judging.providers import CachePoint, Endpoint, Request, Text
from tests.providers.helpers import ask_all, frames, pair, unmarked

pytestmark = pytest.mark.slow
TEMPLATE = (
    "{% for part in messages[0].content %}"
    "{{ 'IMAGE' if part.type == 'image' else part.text }}{% endfor %}<end>"
)
TEXT = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "vocab_size": 300,
}
VISION = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture
def hf():
    return pytest.importorskip("transformers", reason="the extra `local` is not installed")


def byte_tokenizer(hf, **special):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: index for index, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<end>", extra_special_tokens=special
    )


def qwen(hf):
    """Its positions have three axes, and depend on the shape of every earlier image."""
    tokenizer = byte_tokenizer(hf, image_token="<image>", video_token="<video>", start_token="<start>")
    processor = hf.Qwen2VLProcessor(
        hf.Qwen2VLImageProcessor(),
        tokenizer,
        hf.Qwen2VLVideoProcessor(),
        chat_template=TEMPLATE.replace("IMAGE", "<start><image>."),
    )
    config = hf.Qwen2VLConfig(
        text_config=TEXT | {"rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]}},
        vision_config={"depth": 1, "embed_dim": 16, "hidden_size": 32, "num_heads": 2},
        image_token_id=tokenizer.image_token_id,
        vision_start_token_id=tokenizer.start_token_id,
    )
    return processor, config


def gemma(hf):
    """It attends both ways inside an image, and through a sliding window."""
    tokenizer = byte_tokenizer(hf, image_token="<image>", boi_token="<start>", eoi_token="<stop>")
    processor = hf.Gemma3Processor(
        hf.Gemma3ImageProcessor(size={"height": 32, "width": 32}),
        tokenizer,
        chat_template=TEMPLATE.replace("IMAGE", "<start>"),
        image_seq_length=4,
    )
    layers = {"head_dim": 16, "sliding_window": 16, "layer_types": ["sliding_attention", "full_attention"]}
    config = hf.Gemma3Config(
        text_config=TEXT | layers,
        vision_config=VISION | {"image_size": 32, "patch_size": 8},
        mm_tokens_per_image=4,
        tie_word_embeddings=False,
        image_token_index=tokenizer.image_token_id,
    )
    return processor, config


@pytest.mark.parametrize("architecture", [qwen, gemma])
def test_reuse_gives_the_same_probabilities(hf, architecture, tmp_path):
    hf.set_seed(0)
    processor, config = architecture(hf)
    processor.save_pretrained(tmp_path)
    model = hf.AutoModelForImageTextToText.from_config(config)
    for weights in model.parameters():
        weights.data.normal_(std=0.5)  # Large, so that a wrong position changes the output.
    model.save_pretrained(tmp_path)
    endpoint = Endpoint("local", str(tmp_path))

    ratings = [Request((*frames(1), CachePoint(), Text(question)), probabilities=True) for question in "AB"]
    pairs = [pair(second=frames(2, size=size), probabilities=True) for size in ((64, 64), (96, 160))]
    for first, second in (ratings, pairs):
        _, resumed, plain = ask_all(endpoint, [first, second, unmarked(second)])
        assert resumed.usage.cached > plain.usage.cached == 0
        assert resumed.text == plain.text != ""
        assert resumed.probabilities == pytest.approx(plain.probabilities, abs=1e-5)
