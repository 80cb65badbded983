"""Drawn clips of 480p and 5 s, with about the bit rate of generated ones."""

import os
from pathlib import Path

import av
import numpy as np
from PIL import Image

WIDTH, HEIGHT, RATE, SECONDS = 854, 480, 24, 5
DISTINCT = 20


def draw(path: Path, seed: int) -> None:
    """A slow pan over a random texture."""
    frames = RATE * SECONDS
    grain = np.random.default_rng(seed).integers(0, 256, (60, 140, 3), dtype=np.uint8)
    texture = np.asarray(
        Image.fromarray(grain).resize((WIDTH + 2 * frames, HEIGHT), Image.Resampling.BICUBIC)
    )
    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        stream = container.add_stream("libx264", RATE, options={"preset": "superfast", "crf": "20"})
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for index in range(frames):
            picture = np.ascontiguousarray(texture[:, 2 * index : 2 * index + WIDTH])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())


def lay_out(work: Path, models: int, tasks: int) -> Path:
    """A folder of `model/task.mp4`. Each clip has its own address, but only 20 files are encoded."""
    folder = work / f"clips-{models}x{tasks}"
    for model in range(models):
        (folder / f"model-{model}").mkdir(parents=True)
        for task in range(tasks):
            seed = (model + task) % DISTINCT
            if not (source := work / f"drawn-{seed}.mp4").exists():
                draw(source, seed)
            os.link(source, folder / f"model-{model}" / f"task-{task}.mp4")
    rows = "".join(f"task-{task},{prompt(task)}\n" for task in range(tasks))
    (folder / "prompts.csv").write_text(f"task,prompt\n{rows}")
    return folder


def prompt(task: int) -> str:
    return f"The camera pans slowly across coloured texture number {task}"
