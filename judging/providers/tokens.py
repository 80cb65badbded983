"""How many tokens a picture or a clip costs, by a rule for each family of models."""

import re
from functools import lru_cache
from math import ceil, sqrt

# By model name: tokens for the picture and for each 512-pixel tile.
OPENAI_TILES = {
    r"gpt-4o-mini": (2_833, 5_667),
    r"gpt-4o|gpt-4-|gpt-4\.5|gpt-4\.1(?!-mini|-nano)": (85, 170),
    r"\bo[13]\b": (75, 150),
    r"gpt-5(\.1)?(?![.\d]|-mini|-nano)": (70, 140),
}
# By model name: tokens for each 32-pixel patch, and the most patches.
OPENAI_PATCHES = {
    r"gpt-.*-nano": (2.46, 1_536),
    r"gpt-.*-mini": (1.62, 1_536),
    r"o4-mini": (1.72, 1_536),
    r"gpt-\d": (1.2, 10_000),
}
EARLY_CLAUDE = r"claude-3|claude-\w+-4(?![-.][7-9](?!\d))"
VIDEO_TOKENS_PER_SECOND = 300  # Gemini's: one frame a second and the sound, at the dearest default.


@lru_cache(maxsize=4_096)
def image_tokens(model: str, width: int, height: int) -> tuple[int, bool]:
    """The tokens, and whether a rule for this model's family gave them."""
    model = model.lower()
    if "claude" in model:
        side, most = (1_568, 1_600) if re.search(EARLY_CLAUDE, model) else (2_576, 4_784)
        scale = min(1, side / max(width, height))
        return _patches(width * scale, height * scale, 28, most), True
    if re.search(r"gemini-[12]", model):
        tile = min(max(min(width, height) / 1.5, 256), 768)
        return 258 * (1 if max(width, height) <= 384 else ceil(width / tile) * ceil(height / tile)), True
    if "gemini" in model:
        return 1_120, True
    for name, (base, per_tile) in OPENAI_TILES.items():
        if re.search(name, model):
            scale = min(1, 2_048 / max(width, height), 768 / min(width, height))
            return base + per_tile * ceil(width * scale / 512) * ceil(height * scale / 512), True
    for name, (per_patch, most) in OPENAI_PATCHES.items():
        if re.search(name, model):
            return ceil(per_patch * _patches(width, height, 32, most)), True
    return _patches(width, height, 28, 16_384), False  # As Qwen-VL counts.


def _patches(width: float, height: float, size: int, most: int) -> int:
    scale = min(1, size * sqrt(most / (width * height)))
    return min(most, ceil(width * scale / size) * ceil(height * scale / size))
