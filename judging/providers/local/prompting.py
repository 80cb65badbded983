"""From a request to a model's inputs, by the model's own chat template and processor."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import PIL.Image

from judging.providers.messages import CachePoint, Image, Media, Request, Text

# These cut a photograph into up to 17 tiles. Video frames are read whole.
TILING = ("do_image_splitting", "crop_to_patches", "do_pan_and_scan")


@dataclass(frozen=True)
class Span:
    """Templated text, and the images whose placeholders it holds."""

    text: str
    images: tuple[Media, ...]


class Prompter:
    def __init__(self, processor: Any, device: Any, dtype: Any) -> None:
        self.tokenizer = processor.tokenizer
        self._processor = processor
        self._placement = {"device": device, "dtype": dtype}
        self._placeholder = str(getattr(processor, "image_token", ""))
        self._options = {name: False for name in TILING if hasattr(processor.image_processor, name)}
        added = self.tokenizer.added_tokens_decoder.values()
        special = {token.content for token in added if token.special} | {self._placeholder}
        self._special = re.compile("|".join(re.escape(token) for token in special if len(token) > 1))

    def text(self, request: Request) -> str:
        # Not every template has a system turn, so the instructions open the user's.
        content: list[dict[str, str]] = []
        for part in (Text(request.system), *request.parts):
            if isinstance(part, Image):
                content.append({"type": "image"})
            elif isinstance(part, Text) and part.text.strip():
                content.append({"type": "text", "text": f"{self._defused(part.text.strip())}\n"})
        if content and "text" in content[-1]:
            content[-1]["text"] = content[-1]["text"].rstrip()
        turns = [{"role": "user", "content": content}]
        switch = {"enable_thinking": False} if "enable_thinking" in str(self._processor.chat_template) else {}
        return self._processor.apply_chat_template(
            turns, add_generation_prompt=True, tokenize=False, **switch
        )

    def split(self, request: Request) -> tuple[Span, Span] | None:
        """The prompt, cut after the last image before its last cache point. None if there is none."""
        points = [index for index, part in enumerate(request.parts) if isinstance(part, CachePoint)]
        shared = sum(isinstance(part, Image) for part in request.parts[: max(points, default=0)])
        text, images = self.text(request), tuple(request.media)
        if not (shared and self._placeholder and text.count(self._placeholder) == len(images)):
            return None
        rest = text.split(self._placeholder, shared)[-1]
        return Span(text.removesuffix(rest), images[:shared]), Span(rest, images[shared:])

    def inputs(self, text: str, images: Sequence[Media]) -> dict[str, Any]:
        pictures = [PIL.Image.open(io.BytesIO(image.load())).convert("RGB") for image in images]
        opened = bool(self.tokenizer.bos_token) and text.startswith(self.tokenizer.bos_token)
        options = {"images": [pictures], **self._options} if pictures else {}
        inputs = self._processor(text=[text], add_special_tokens=not opened, return_tensors="pt", **options)
        return dict(inputs.to(**self._placement))

    def tokens_after_image(self, text: str) -> list[int]:
        # On its own, some tokenizers would give the text a leading space.
        return self.tokenizer.encode(self._placeholder + text, add_special_tokens=False)[1:]

    def _defused(self, text: str) -> str:
        """A prompt that mentions `<image>` or an end-of-turn token must stay plain text."""
        return self._special.sub(lambda token: f"{token[0][0]} {token[0][1:]}", text)
