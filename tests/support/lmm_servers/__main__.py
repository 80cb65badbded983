"""python -m tests.support.lmm_servers '{"latency": 1}' prints its URL, and serves until it is stopped."""

import json
import sys

from tests.support.lmm_servers.app import listen
from tests.support.lmm_servers.service import StandIn

service = StandIn(keep_calls=False, **json.loads(sys.argv[1] if sys.argv[1:] else "{}"))
server, listener = listen(service)
print(service.url, flush=True)
server.run([listener])
