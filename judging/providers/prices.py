"""What tokens cost: the user's own price, or the list that ships with genai-prices."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from judging.providers.endpoint import Endpoint, Price
from judging.providers.messages import Usage

BATCH_SHARE = 0.5  # Of the usual price, where the list gives no batch price.


@dataclass(frozen=True)
class Tariff:
    """`cost` takes the usage of one call, since long prompts can be charged at a higher rate."""

    cost: Callable[[Usage], float]
    source: str


def tariff_for(endpoint: Endpoint, batch: bool = False) -> Tariff | None:
    if not endpoint.is_remote:
        return Tariff(lambda usage: 0.0, "free: runs on this machine")
    if endpoint.price:
        return Tariff(partial(_entered_cost, endpoint.price, BATCH_SHARE if batch else 1), "entered by you")
    from genai_prices import Usage as ListedUsage
    from genai_prices import calc_price

    # A known host has its own list. Any other address is taken for a proxy of the named provider.
    seller = "google" if endpoint.provider == "gemini" else endpoint.provider
    lookups: list[dict[str, Any]] = [{"provider_api_url": endpoint.address}, {"provider_id": seller}]
    for lookup in lookups:
        with suppress(LookupError):
            listed = partial(calc_price, ListedUsage(input_tokens=1_000), endpoint.model, **lookup)
            usual = listed()
            if not usual.total_price and not endpoint.model.endswith(":free"):
                return None  # Listed, but with no price for tokens.
            chosen = listed(price_context={"processing": "batch"}) if batch else usual
            share = BATCH_SHARE if batch and chosen.total_price == usual.total_price else 1
            cost = lru_cache(maxsize=4_096)(partial(_listed_cost, chosen.model_price, share))
            return Tariff(cost, f"{usual.provider.name}'s list price for {usual.model.id}")
    return None


def _entered_cost(price: Price, share: float, usage: Usage) -> float:
    dollars = (
        (usage.input - usage.cached - usage.cache_write) * price.input
        + usage.cached * (price.input if price.cached is None else price.cached)
        + usage.cache_write * (price.input if price.cache_write is None else price.cache_write)
        + usage.output * price.output
    )
    return share * dollars / 1e6


def _listed_cost(prices: Any, share: float, usage: Usage) -> float:
    from genai_prices import Usage as ListedUsage

    tokens = ListedUsage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cached,
        cache_write_tokens=usage.cache_write,
    )
    return share * float(prices.calc_price(tokens)["total_price"])
