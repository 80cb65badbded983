"""Importing drawn clips, beside decoding them once: `python -m benchmarks.clips`."""

import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image

TARGET = 1.5
RATE, SECONDS, MODELS = 24, 5, 20
WORKLOADS = {"480p": ((848, 480), 300), "720p": ((1280, 720), 140)}
TASK_COUNTS = (250, 2500)
DECODE = """
import sys, av
from multiprocessing.pool import ThreadPool
from pathlib import Path

def decode(path):
    with av.open(path) as file:
        file.streams.video[0].thread_count = 1
        return sum(1 for _ in file.decode(video=0))

ThreadPool().map(decode, list(Path(sys.argv[1]).glob("*/*.mp4")), chunksize=1)
"""
GRID = """
import time
from vidjury.startup import start
start()
from django.test import Client
from accounts.models import Project, User
client, project = Client(HTTP_HOST="localhost"), Project.objects.latest("pk")
client.force_login(User.objects.create_superuser(project.name))
client.get("/")
for page in (1, 2):
    began = time.perf_counter()
    assert client.get(f"/projects/{project.pk}/clips/?page={page}").status_code == 200
    print(time.perf_counter() - began)
"""


def draw_scenes(path: Path, size: tuple[int, int], scenes: int) -> None:
    """Scenes of one second that pan over a texture, each of which can be cut out whole."""
    rng = np.random.default_rng(0)
    with av.open(path, "w") as output:
        options = {"preset": "veryfast", "crf": "20", "x264-params": f"keyint={RATE}:scenecut=0"}
        stream = output.add_stream("libx264", RATE, options, width=size[0], height=size[1])
        for _ in range(scenes):
            texture = Image.fromarray(
                rng.integers(0, 255, (size[1] // 12 + 2, size[0] // 12 + 2, 3), np.uint8)
            )
            for step in np.linspace(0, 1, RATE):
                box = (step * 2, step, texture.width - 1 + step, texture.height - 1)
                output.mux(stream.encode(av.VideoFrame.from_image(texture.resize(size, box=box))))
        output.mux(stream.encode())


def splice(scenes: Path, order: tuple[int, ...], path: Path) -> None:
    """Another order of scenes makes another video, at no cost of encoding."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(scenes) as source, av.open(path, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        packets = list(source.demux(video=0))
        for position, scene in enumerate(order):
            for packet in packets[scene * RATE : (scene + 1) * RATE]:
                shift = int(Fraction(position - scene) / packet.time_base)
                packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                output.mux(packet)


def timed(*arguments: object) -> tuple[float, float, str]:
    """Wall seconds, CPU seconds and output of one Python process."""
    cpu, wall = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    output = subprocess.check_output([sys.executable, *map(str, arguments)], text=True)
    return time.perf_counter() - wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu, output


def import_clips(folder: Path, count: int, counted_as: str) -> tuple[float, float]:
    wall, cpu, output = timed("-m", "vidjury", "import", "clips", folder.name, folder, "--format", "json")
    report = json.loads(output)
    if (report[counted_as], report["reencoded"]) != (count, 0):
        raise RuntimeError(
            f"{report[counted_as]} of {count} clips were {counted_as}: {report['unreadable'][:1]}"
        )
    return wall, cpu


def beside_decoding(scratch: Path) -> None:
    print("| Clips | Decode once | Import | Ratio | CPU ratio | Cores busy | Again | Ratio ≤ 1.5 |")
    print("| --- " * 8 + "|")
    for name, (size, count) in WORKLOADS.items():
        draw_scenes(scenes := scratch / f"{name}.mp4", size, SECONDS + 1)
        for number, order in zip(
            range(count), itertools.permutations(range(SECONDS + 1), SECONDS), strict=False
        ):
            splice(scenes, order, scratch / name / f"model-{number % MODELS}/task-{number // MODELS}.mp4")
        megabytes = (scratch / name / "model-0/task-0.mp4").stat().st_size / 1e6
        decoding, decoding_cpu, _ = timed("-c", DECODE, scratch / name)
        first, cpu = import_clips(scratch / name, count, "added")
        again, _ = import_clips(scratch / name, count, "unchanged")
        print(
            f"| {count} × {name}, {megabytes:.1f} MB each | {decoding:.1f} s | {first:.1f} s "
            f"| {first / decoding:.2f} | {cpu / decoding_cpu:.2f} | {cpu / first:.1f} | {again:.1f} s "
            f"| {'met' if first / decoding <= TARGET else 'missed'} |",
            flush=True,
        )


def at_size(scratch: Path) -> None:
    print("\n| Models × tasks | Import, without decoding | Again | Grid, first page | Grid, next page |")
    print("| --- " * 5 + "|")
    draw_scenes(tiny := scratch / "tiny.mp4", (64, 48), 1)
    for tasks in TASK_COUNTS:
        folder = scratch / f"size-{tasks}"
        for model in range(MODELS):
            (folder / f"model-{model}").mkdir(parents=True)
            for task in range(tasks):
                (folder / f"model-{model}/A scene, take {task}-0.mp4").symlink_to(tiny)
        (folder / "prompts.txt").write_text("\n".join(f"A scene, take {task}" for task in range(tasks)))
        first, _ = import_clips(folder, MODELS * tasks, "added")
        again, _ = import_clips(folder, MODELS * tasks, "unchanged")
        cold, warm = (f"{float(line) * 1000:.0f} ms" for line in timed("-c", GRID)[2].split())
        print(f"| {MODELS} × {tasks:,} | {first:.1f} s | {again:.1f} s | {cold} | {warm} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VIDJURY_HOME"] = f"{scratch}/home"
        os.environ.pop("VIDJURY_DATABASE_URL", None)
        timed("-c", "from vidjury.startup import start; start()")
        beside_decoding(Path(scratch))
        at_size(Path(scratch))


if __name__ == "__main__":
    main()
