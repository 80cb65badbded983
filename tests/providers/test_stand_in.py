"""The parts of the stand-in that other tests and the benchmarks lean on."""

import asyncio

from judging.providers import RateLimited, Reply, connect
from tests.providers.helpers import ask, pair
from tests.support.lmm_servers import stand_in_process


def at_once(endpoint, requests):
    async def run():
        async with connect(endpoint) as provider:
            return await asyncio.gather(*map(provider.complete, requests), return_exceptions=True)

    return [type(outcome) for outcome in asyncio.run(run())]


def test_random_faults_let_a_retried_request_through(server):
    server.faults = {"rate_limit": 1.0}
    assert [at_once(server.endpoint(), [pair()]) for _ in range(3)] == [[RateLimited], [RateLimited], [Reply]]


def test_it_serves_from_a_process_of_its_own():
    with stand_in_process() as server:
        assert ask(server.endpoint()).text == "better"
        assert server.counts["billed"] == 1
