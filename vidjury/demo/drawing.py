"""The demo's "models": each spoils the ideal frames with one defect, to a known degree."""

import csv
import random
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
from PIL import Image, ImageChops, ImageFilter

from vidjury.demo.scenes import HEIGHT, SCENES, WIDTH, Scene

FRAMES, RATE = 24, 12
Frames = list[Image.Image]
Defect = Callable[[Frames, float, random.Random], Iterator[Image.Image]]


def blur(frames: Frames, severity: float, chance: random.Random) -> Iterator[Image.Image]:
    return (frame.filter(ImageFilter.BoxBlur(1.3 * severity)) for frame in frames)


def flicker(frames: Frames, severity: float, chance: random.Random) -> Iterator[Image.Image]:
    for frame in frames:
        gain = 1 + chance.uniform(-0.1, 0.1) * severity
        yield frame.point([min(255, round(level * gain)) for level in range(256)] * 3)


def shake(frames: Frames, severity: float, chance: random.Random) -> Iterator[Image.Image]:
    for frame in frames:
        yield ImageChops.offset(frame, *(round(chance.uniform(-2.5, 2.5) * severity) for _ in "xy"))


def stutter(frames: Frames, severity: float, chance: random.Random) -> Iterator[Image.Image]:
    hold = 1 + round(1.7 * severity)
    return (frames[index - index % hold] for index in range(len(frames)))


# Seventeen, since with fewer than about fifteen the pairs run out before a task converges.
MODELS: dict[str, tuple[Defect, float]] = {"sim-clean": (blur, 0)} | {
    f"sim-{defect.__name__}-{grade}": (defect, grade)
    for defect in (blur, flicker, shake, stutter)
    for grade in (1, 2, 3, 4)
}


def severity(model: str, task: str) -> float:
    """A model is worse on some prompts than on others, as real ones are."""
    return MODELS[model][1] * random.Random(f"{model} {task}").uniform(0.65, 1.35)


def _encode(frames: Iterator[Image.Image], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "superfast", "crf": "20", "threads": "1"})
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode(None))


def _draw_scene(scene: Scene, folder: Path) -> dict[str, str]:
    frames = [scene.frame(index / (FRAMES - 1)) for index in range(FRAMES)]
    for model, (defect, _) in MODELS.items():
        spoiled = defect(frames, severity(model, scene.name), random.Random(f"{scene.name} {model}"))
        _encode(spoiled, folder / "clips" / model / f"{scene.name}.mp4")
    rubric = (
        f"1. The event is shown whole: {scene.prompt}\n"
        "2. The motion is continuous, with no pause or jump.\n"
        "3. The camera holds still, and the light does not change."
    )
    row = {"task": scene.name, "type": scene.type, "prompt": scene.prompt, "rubric": rubric}
    references = {"t2v": {}, "kft": {"first_frame": 0}, "flt": {"first_frame": 0, "last_frame": -1}}
    for column, index in references[scene.type].items():
        row[column] = f"{scene.name}-{column}.png"
        frames[index].save(folder / row[column])
    return row


def draw_benchmark(folder: Path) -> tuple[Path, Path]:
    """Writes what a researcher would bring, and gives the folder of clips and the prompts file."""
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda scene: _draw_scene(scene, folder), SCENES))
    with (folder / "prompts.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["task", "type", "prompt", "rubric", "first_frame", "last_frame"])
        writer.writeheader()
        writer.writerows(rows)
    return folder / "clips", folder / "prompts.csv"
