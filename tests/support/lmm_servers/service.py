"""The stand-in's behaviour, apart from HTTP: answers, faults, the prompt cache and the counts."""

import math
import random
from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import accumulate

from judging.providers import Endpoint
from tests.support.lmm_servers.calls import Answer, sharper_video

REASONING_TOKENS = 100
MODELS = {"openai": "gpt-4o", "anthropic": "claude-haiku-4-5", "gemini": "gemini-3.5-flash"}
# Answered with the provider's own status and error body, and not billed.
ERRORS = ("rate_limit", "overloaded", "server_error", "quota", "bad_key", "not_found", "invalid", "too_large")
# Billed, as a model's bad answers are.
BAD_ANSWERS = {
    "refusal": Answer("I can't help with that.", refusal=True),
    "garbage": Answer("Both have their merits; it is not better or worse."),
    "empty": Answer(""),
}
FAULTS = (*ERRORS, *BAD_ANSWERS, "timeout", "not_json", "error_in_200", "no_probabilities")


@dataclass
class StandIn:
    """Every field can be changed while the server runs."""

    decide: object = sharper_video  # From a Call to a string or an Answer.
    latency: float = 0.0
    key: str | None = None  # None takes any key, or none.
    faults: dict = field(default_factory=dict)  # Each fault's share of calls.
    most_faults: int = 2  # At random, on any one request, so that a bounded retry gets through.
    retry_after: float = 0.0
    capacity: float = math.inf  # Calls in flight above this get a 429.
    hold_batches: bool = False  # While true, batches stay in progress.
    keep_calls: bool = True
    url: str = ""

    def __post_init__(self):
        self.calls = []  # Those that were billed.
        self.keys_seen = set()
        self.counts = Counter()
        self.batches = {}
        self.files = {}
        self.in_flight = 0
        self._planned = deque()
        self._attempts = Counter()
        self._prefixes = set()

    def base_url(self, provider="openai"):
        return f"{self.url}/v1" if provider in ("openai", "openrouter") else self.url

    def endpoint(self, provider="openai", model=None, **settings):
        return Endpoint(provider, model or MODELS[provider], self.base_url(provider), **settings)

    def inject(self, *faults):
        """Give these faults to the next calls, one each. None lets a call through."""
        assert set(faults) <= {*FAULTS, None}
        self._planned.extend(faults)

    def next_fault(self, call):
        if self._planned:
            return self._planned.popleft()
        if self.in_flight > self.capacity:
            return "rate_limit"
        if not self.faults or self._attempts[call.fingerprint] >= self.most_faults:
            return None
        self._attempts[call.fingerprint] += 1
        # Seeded by the request, so that the order of arrival changes nothing.
        sizes = [len(media.data) for media in call.media]
        draw = random.Random(f"{call.text}{sizes}{self._attempts[call.fingerprint]}").random()
        bounds = zip(self.faults, accumulate(self.faults.values()), strict=True)
        return next((fault for fault, bound in bounds if draw < bound), None)

    def read_cache(self, wire, call):
        """Count the input, and return the prefixes to keep once the reply has begun."""
        tokens, prefix, prefixes = 4 + len(call.system) // 4, hash((call.model, call.system)), {}
        only_marks = wire.caches_only_marks(call)
        for count, part in enumerate(call.parts, 1):
            tokens += math.ceil(len(part) / 4) if isinstance(part, str) else wire.media_tokens(part)
            prefix = hash((prefix, getattr(part, "data", part)))
            if tokens >= wire.SHORTEST_CACHED and (count in call.marks or not only_marks):
                prefixes[prefix] = tokens
        call.input_tokens = tokens
        call.cached_tokens = max((n for key, n in prefixes.items() if key in self._prefixes), default=0)
        call.written_tokens = max(prefixes.values(), default=0) - call.cached_tokens if only_marks else 0
        return prefixes

    def answer(self, wire, call, fault, prefixes):
        self._prefixes.update(prefixes)
        answer = BAD_ANSWERS.get(fault) or self.decide(call)
        answer = Answer(answer) if isinstance(answer, str) else answer
        call.output_tokens = REASONING_TOKENS * wire.reasons(call) + math.ceil(len(answer.text) / 4)
        if call.output_cap is not None and call.output_tokens > call.output_cap:
            answer, call.output_tokens = Answer("", cut_off=True), call.output_cap
        call.probabilities &= fault != "no_probabilities"
        self.counts.update(billed=1, input_tokens=call.input_tokens, cached_tokens=call.cached_tokens)
        if self.keep_calls:
            self.calls.append(call)
        return wire.reply(call, answer)
