"""Which model answers, where it runs and how it is set."""

import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from accounts.errors import UserError


@dataclass(frozen=True)
class Service:
    """A hosted service, and the environment variables that its own SDK reads."""

    address: str
    address_variable: str
    key_variables: tuple[str, ...]


SERVICES = {
    "openai": Service("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "anthropic": Service("https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",)),
    "gemini": Service(
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    ),
    "openrouter": Service("https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL", ("OPENROUTER_API_KEY",)),
}
PROVIDERS = (*SERVICES, "local", "baseline")
REASONING = ("lowest", "low", "medium", "high")


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens. A cache price left out equals the input price."""

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None

    def __post_init__(self) -> None:
        rates = (self.input, self.output, self.cached or 0, self.cache_write or 0)
        if not all(0 <= rate < float("inf") for rate in rates):
            raise UserError("A price is a number of dollars per million tokens, zero or more.")


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str = ""
    temperature: float | None = None  # None asks for 0 where the model takes a temperature.
    reasoning: str = "lowest"
    price: Price | None = None  # Entered by the user; it wins over the price list.

    def __post_init__(self) -> None:
        if self.provider not in PROVIDERS or not self.model:
            raise UserError(f"Name a model as PROVIDER:MODEL, where PROVIDER is {', '.join(PROVIDERS)}.")
        if self.is_baseline and self.model != "pixels":
            raise UserError("The only baseline is baseline:pixels.")
        if self.reasoning not in REASONING:
            raise UserError(f"Reasoning is one of {', '.join(REASONING)}.")
        if self.temperature is not None and not 0 <= self.temperature <= 2:
            raise UserError("A temperature lies between 0 and 2.")
        if self.base_url and not self.is_remote:
            raise UserError(f"{self} runs on this machine, and takes no base URL.")
        if self.base_url:
            _check_address(self.base_url)

    @classmethod
    def parse(cls, name: str, base_url: str = "", **settings: Any) -> "Endpoint":
        """Read `PROVIDER:MODEL` as a user typed it. Store the result's `base_url`, which is tidied."""
        provider, _, model = name.partition(":")
        provider = provider.strip().lower()
        provider = "gemini" if provider == "google" else provider
        if service := SERVICES.get(provider):
            base_url = base_url or os.environ.get(service.address_variable, "")
            base_url = tidy_address(base_url, provider)
            base_url = "" if base_url == service.address else base_url
        return cls(provider, model.strip(), base_url, **settings)

    def __str__(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def is_baseline(self) -> bool:
        return self.provider == "baseline"

    @property
    def is_remote(self) -> bool:
        return self.provider in SERVICES

    @property
    def address(self) -> str:
        return tidy_address(self.base_url, self.provider) or SERVICES[self.provider].address

    def identity(self) -> dict[str, Any]:
        """Everything here that can change an answer, as JSON."""
        return {
            "provider": self.provider,
            "model": self.model,
            "base_url": self.base_url,
            "temperature": self.temperature if self.temperature is None else float(self.temperature),
            "reasoning": self.reasoning,
        }


def tidy_address(url: str, provider: str) -> str:
    """Drop the end of a pasted URL that we add ourselves."""
    ending = {"anthropic": "/v1", "gemini": "/v1beta"}.get(provider, "/chat/completions")
    return url.strip().rstrip("/").removesuffix(ending)


def _check_address(url: str) -> None:
    # The URL is never quoted: it may hold a key.
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise UserError("A base URL looks like http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UserError(
            "A base URL is stored and shown, so it takes no password or query. To send a key there, set "
            "VIDJURY_ENDPOINT_<NAME>_URL and VIDJURY_ENDPOINT_<NAME>_KEY in the environment."
        )
