"""What rating 15 aspects of a clip costs the local judge, beside one: `python -m benchmarks.local_judge`."""

import argparse
import os
import tempfile
import time
from pathlib import Path

from vidjury.cli.project import start_in

TARGET = 3


def rate(name, model, frames, aspects, variant, folder):
    """A whole run on a clip that the model has not seen. Gives wall and CPU seconds."""
    project = start_in(name)
    from catalog.briefs import save_task
    from catalog.clips import add_clip, open_model
    from judging.judges import add_judge
    from judging.results import tally
    from judging.runs import run_judges
    from tests.support.catalog import draw_video

    task = save_task(project, "slide", prompt="A white square slides along the top of a grey wall.")
    video = draw_video(folder / f"{name}.mp4", 0.5, variant, frames=48, size=(512, 288))
    add_clip(task, open_model(project, "drawn"), video)
    judge = add_judge(name, model=f"local:{model}", mode="yes-no", frames=frames, aspects=aspects)
    wall, cpu = time.perf_counter(), time.process_time()
    run_judges(project, [judge])
    seconds = time.perf_counter() - wall, time.process_time() - cpu
    if (rated := tally(project, judge).answered) != len(judge.aspects):
        raise SystemExit(f"Only {rated} of {len(judge.aspects)} aspects got a rating.")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM2-256M-Video-Instruct")
    parser.add_argument("--frames", type=int, default=16)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["VIDJURY_HOME"], folder = home, Path(home)
        rate("warm-up", options.model, 1, ["flickering", "tv_alignment"], 0, folder)
        one = rate("one", options.model, options.frames, ["technical_quality"], 1, folder)
        every = rate("every", options.model, options.frames, ["all"], 2, folder)
    print("| Time | Frames | One aspect | 15 aspects | Ratio | Target | Result |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for clock, few, many in zip(("Wall", "CPU"), one, every, strict=True):
        print(
            f"| {clock} | {options.frames} | {few:.1f} s | {many:.1f} s | {many / few:.2f}× "
            f"| at most {TARGET}× | {'met' if many / few <= TARGET else 'missed'} |"
        )


if __name__ == "__main__":
    main()
