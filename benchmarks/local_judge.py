"""What 15 questions about one clip cost the local judge, beside one: `python -m benchmarks.local_judge`."""

import argparse
import asyncio
import time

from judging.providers import CachePoint, Endpoint, Request, Text, connect
from tests.providers.helpers import frames

QUESTIONS = 15
TARGET = 3
# About as long as an aspect's guideline.
GUIDELINE = "Look at every frame in order, and weigh how often and how badly the clip falls short. " * 5


def rating(clip, number):
    question = Text(f"Aspect {number}. {GUIDELINE}Is the clip good in this aspect? Answer yes or no.")
    return Request((Text("A video:"), *clip, CachePoint(), question), answer_tokens=2, probabilities=True)


async def seconds_per_question(model, count):
    clip = frames(1, count=count, size=(512, 288))
    seconds = []
    async with connect(Endpoint("local", model)) as provider:
        await provider.complete(rating(frames(1, count=1, seed=1), 0))  # Warms the model up, on another clip.
        for number in range(QUESTIONS):
            start = time.perf_counter()
            await provider.complete(rating(clip, number))
            seconds.append(time.perf_counter() - start)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM2-256M-Video-Instruct")
    parser.add_argument("--frames", type=int, default=16)
    options = parser.parse_args()
    seconds = asyncio.run(seconds_per_question(options.model, options.frames))
    ratio = sum(seconds) / seconds[0]
    print(f"| Frames | One question | {QUESTIONS} questions | Ratio | Target | Result |")
    print("| --- | --- | --- | --- | --- | --- |")
    print(
        f"| {options.frames} | {seconds[0]:.1f} s | {sum(seconds):.1f} s | {ratio:.2f}× "
        f"| at most {TARGET}× | {'met' if ratio <= TARGET else 'missed'} |"
    )


if __name__ == "__main__":
    main()
