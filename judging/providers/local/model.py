"""One loaded model. Not safe to use from two threads."""

import io
import json
import logging
from functools import cache
from typing import Any

import PIL.Image
import torch
from transformers import AutoModelForImageTextToText, AutoProcessor

from judging.providers.endpoint import Endpoint
from judging.providers.errors import Fatal, Rejected
from judging.providers.local.prefix import Inputs, PrefixCache
from judging.providers.local.prompting import Prompter
from judging.providers.messages import CachePoint, Image, Reply, Request, Stop, Text, Usage
from judging.providers.rules import REASONING_ROOM, TOP_TOKENS
from judging.providers.wire.common import first_word, without_thoughts

logger = logging.getLogger(__name__)
# The most that reuse may change the next token's distribution, by total variation: rounding alone.
FULL_PRECISION_SLACK, HALF_PRECISION_SLACK = 1e-4, 0.05


class LocalModel:
    def __init__(self, model: Any, processor: Any) -> None:
        self._model = model
        self.prompter = Prompter(processor, model.device, model.dtype)
        self._prefixes = PrefixCache(model, self.prompter)
        self._reuse_is_exact = cache(self._check_reuse)

    @classmethod
    def load(cls, name: str) -> "LocalModel":
        # Whoever sets up a judge names the model, so none of its own code is run.
        processor = AutoProcessor.from_pretrained(name, trust_remote_code=False)
        if not (getattr(processor, "image_processor", None) and processor.chat_template):
            raise ValueError("it has no image processor, or no chat template")
        device = torch.accelerator.current_accelerator(check_available=True)
        dtype = "auto" if device else torch.float32
        model = AutoModelForImageTextToText.from_pretrained(name, dtype=dtype, trust_remote_code=False)
        return cls(model.to(device or "cpu"), processor)

    @torch.inference_mode()
    def answer(self, request: Request, endpoint: Endpoint) -> Reply:
        cap = request.answer_tokens + (
            0 if endpoint.reasoning == "lowest" else REASONING_ROOM[endpoint.reasoning]
        )
        try:
            inputs, cached = self._inputs(request)
            tokens, logits = self._generate(inputs, cap, endpoint.temperature)
        except torch.OutOfMemoryError as error:
            self._prefixes.forget()
            raise Rejected(f"{endpoint} ran out of memory. Use fewer or smaller frames.") from error
        except (RuntimeError, TypeError) as error:
            raise Fatal(f"{endpoint} failed: {error}") from error
        except Rejected:
            raise
        except ValueError as error:
            raise Rejected(f"{endpoint} cannot take this request: {error}") from error

        decode = self.prompter.tokenizer.decode
        steps = (
            (decode(token, skip_special_tokens=True), self._top(row))
            for token, row in zip(tokens, logits, strict=True)
        )
        probabilities = first_word(steps) if request.probabilities else None
        ends = torch.tensor(self._model.generation_config.eos_token_id or []).view(-1).tolist()
        usage = Usage(inputs["input_ids"].shape[1], len(tokens), cached)
        return Reply(
            text=without_thoughts(decode(tokens, skip_special_tokens=True)).replace("\0", ""),
            raw=json.dumps({"text": decode(tokens), "probabilities": probabilities}),
            stop=Stop.END if tokens[-1] in ends else Stop.LENGTH,
            usage=usage,
            cost=0.0,
            probabilities=probabilities,
        )

    def _inputs(self, request: Request) -> tuple[Inputs, int]:
        spans = self.prompter.split(request)
        if spans and self._reuse_is_exact(bool(spans[1].images)):
            return self._prefixes.resume(*spans)
        return self._whole(request), 0

    def _whole(self, request: Request) -> Inputs:
        self._prefixes.forget()
        return self.prompter.inputs(self.prompter.text(request), request.media)

    def _generate(self, inputs: Inputs, cap: int, temperature: float | None = None) -> tuple[list[int], Any]:
        length = inputs["input_ids"].shape[1]
        context = getattr(self._model.config.get_text_config(), "max_position_embeddings", None)
        if context and length >= context:
            raise Rejected(
                f"The request has {length:,} tokens, and the model reads {context:,}. Use fewer frames."
            )
        sampling = {"do_sample": True, "temperature": temperature} if temperature else {"do_sample": False}
        result = self._model.generate(
            **inputs,
            **sampling,
            max_new_tokens=cap,
            num_beams=1,
            output_logits=True,
            return_dict_in_generate=True,
        )
        return result.sequences[0, -len(result.logits) :].tolist(), result.logits

    def _top(self, logits: Any) -> list[tuple[str, float]]:
        top = logits[0].float().log_softmax(-1).topk(TOP_TOKENS)
        pairs = zip(top.indices.tolist(), top.values.tolist(), strict=True)
        return [(self.prompter.tokenizer.decode(token), logprob) for token, logprob in pairs]

    def _check_reuse(self, images_follow: bool) -> bool:
        """Architectures differ in how they continue a prompt, so try this one before relying on it."""
        picture = io.BytesIO()
        PIL.Image.linear_gradient("L").save(picture, "JPEG")
        image = Image("gradient", 256, 256, picture.getvalue)
        own = (Text("And this:"), image) if images_follow else ()
        request = Request((Text("Look:"), image, CachePoint(), *own, Text("What do you see?")))
        whole = self._whole(request)
        expected = self._generate(whole, 1)[1][0].float().softmax(-1)
        slack = FULL_PRECISION_SLACK if self._model.dtype == torch.float32 else HALF_PRECISION_SLACK
        try:
            resumed, _ = self._prefixes.resume(*self.prompter.split(request) or ())
            actual = self._generate(resumed, 1)[1][0].float().softmax(-1)
            exact = (
                resumed["input_ids"].equal(whole["input_ids"])
                and (actual - expected).abs().sum() / 2 <= slack
            )
        except Exception:  # Whatever an architecture raises, the plain way still works.
            logger.debug("Continuing from a cached prefix failed.", exc_info=True)
            exact = False
        if not exact:
            logger.warning("This model cannot continue from cached frames, so each call reads them all.")
        return bool(exact)
