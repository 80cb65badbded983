"""A Chat Completions server that only reads and answers, so that it is never what is measured."""

import asyncio
import json
import re
import sys
import time

ANSWER = {"index": 0, "message": {"role": "assistant", "content": "similar"}, "finish_reason": "stop"}
USAGE = {"prompt_tokens": 18_000, "completion_tokens": 1, "total_tokens": 18_001}
REPLY = {
    "id": "1",
    "object": "chat.completion",
    "created": 0,
    "model": "sink",
    "choices": [ANSWER],
    "usage": USAGE,
}


async def serve(latency: float) -> None:
    counts = {"calls": 0, "bytes": 0, "first": 0.0, "last": 0.0}

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while True:
            try:
                head = await reader.readuntil(b"\r\n\r\n")
            except (asyncio.IncompleteReadError, ConnectionError):
                return writer.close()
            document: object = counts
            if length := re.search(rb"content-length: (\d+)", head.lower()):
                counts["first"] = counts["first"] or time.time()
                left = int(length[1])
                while left and (piece := await reader.read(left)):
                    left -= len(piece)
                await asyncio.sleep(latency)
                counts.update(
                    calls=counts["calls"] + 1, bytes=counts["bytes"] + int(length[1]), last=time.time()
                )
                document = REPLY
            body = json.dumps(document).encode()
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n")
            writer.write(b"content-length: %d\r\n\r\n%s" % (len(body), body))

    server = await asyncio.start_server(answer, "127.0.0.1", 0, limit=2**22, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(float(sys.argv[1])))
