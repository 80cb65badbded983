"""Keeps the attention cache of the last shared prefix, so that its frames are encoded and read once."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import torch

from judging.providers.local.prompting import Prompter, Span

Inputs = dict[str, Any]


@dataclass(frozen=True)
class Prefix:
    span: Span
    images_follow: bool
    tokens: Inputs  # The inputs that have one entry per token.
    cache: Any


class PrefixCache:
    def __init__(self, model: Any, prompter: Prompter) -> None:
        self._model = model
        self._prompter = prompter
        self._kept: Prefix | None = None

    def forget(self) -> None:
        """Call before any other use of the model: some keep a prompt's position offsets as state."""
        self._kept = None

    def resume(self, shared: Span, own: Span) -> tuple[Inputs, int]:
        """Inputs for `generate` that continue from `shared`, and the tokens that an earlier call had read."""
        prefix, reused = self._kept, True
        if prefix is None or (prefix.span, prefix.images_follow) != (shared, bool(own.images)):
            self._kept = prefix = None  # Free the old one first.
            self._kept = prefix = self._read(shared, bool(own.images))
            reused = False
        inputs = self._with_images(shared, own) if own.images else self._with_text(prefix, own.text)
        return inputs | {"cache": deepcopy(prefix.cache)}, reused * prefix.tokens["input_ids"].shape[1]

    def _read(self, shared: Span, images_follow: bool) -> Prefix:
        inputs = self._prompter.inputs(shared.text, shared.images)
        # One step of generation reads the prompt as a whole run would, and caches nothing beyond it.
        read = self._model.generate(**inputs, max_new_tokens=1, do_sample=False, return_dict_in_generate=True)
        return Prefix(shared, images_follow, _per_token(inputs), read.cache)

    def _with_text(self, prefix: Prefix, text: str) -> Inputs:
        ids = prefix.tokens["input_ids"].new_tensor([self._prompter.tokens_after_image(text)])
        added = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return {
            name: torch.cat([values, added.get(name, torch.zeros_like(ids))], dim=1)
            for name, values in prefix.tokens.items()
        }

    def _with_images(self, shared: Span, own: Span) -> Inputs:
        whole = self._prompter.inputs(shared.text + own.text, shared.images + own.images)
        # Positions can depend on the shapes of all the images, while only the new ones are encoded.
        positions = self._model._prepare_position_ids_for_generation(whole["input_ids"], dict(whole))
        return self._prompter.inputs(own.text, own.images) | _per_token(whole) | {"position_ids": positions}


def _per_token(inputs: Inputs) -> Inputs:
    return {
        name: values
        for name, values in inputs.items()
        if name.endswith(("input_ids", "type_ids")) or name == "attention_mask"
    }
