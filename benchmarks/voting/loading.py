"""Votes over HTTP, with no browser."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import median
from typing import Protocol


class Voter(Protocol):
    def vote(self) -> None: ...


@dataclass(frozen=True)
class Throughput:
    votes: int
    per_second: float
    errors: int


def latencies_ms(voters: list[Voter], votes: int) -> list[float]:
    """Each voter's median. They take turns, so that a busy moment slows all of them alike."""
    times: list[list[float]] = [[] for _ in voters]
    for _ in range(votes):
        for voter, own in zip(voters, times, strict=True):
            start = time.perf_counter()
            voter.vote()
            own.append((time.perf_counter() - start) * 1000)
    return [median(own) for own in times]


def throughput(voters: list[Voter], seconds: float) -> Throughput:
    def keep_voting(voter: Voter) -> tuple[int, int]:
        votes = errors = 0
        while time.perf_counter() - start < seconds:
            try:
                voter.vote()
                votes += 1
            except OSError:
                errors += 1
        return votes, errors

    start = time.perf_counter()
    with ThreadPoolExecutor(len(voters)) as pool:
        votes, errors = map(sum, zip(*pool.map(keep_voting, voters), strict=True))
    return Throughput(votes, votes / (time.perf_counter() - start), errors)
