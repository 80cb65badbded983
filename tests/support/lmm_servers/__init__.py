"""Stand-ins for OpenAI, Anthropic and Gemini on loopback. They speak the real wire formats.

with stand_in(latency=0.01, faults={"rate_limit": 0.1}) as server:
    endpoint = server.endpoint("anthropic")
    server.inject("timeout", "refusal")
"""

from tests.support.lmm_servers.app import stand_in
from tests.support.lmm_servers.calls import Answer, Call, sharper_video
from tests.support.lmm_servers.process import stand_in_process
from tests.support.lmm_servers.service import MODELS

__all__ = ["MODELS", "Answer", "Call", "sharper_video", "stand_in", "stand_in_process"]
