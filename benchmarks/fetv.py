"""A real model rates FETV's clips, against FETV's raters: `python -m benchmarks.fetv FETV_FOLDER`."""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl

import vidjury
from ranking.correlation import srcc
from vidjury.cli.project import start_in

ASPECTS = {"static_visual_quality": "static_quality", "temporal_visual_quality": "temporal_quality"}
RESAMPLES = 5_000


def command(*words):
    subprocess.run([sys.executable, "-m", "vidjury", *map(str, words)], check=True, stdout=sys.stderr)


def rate(folder, judge, model, frames):
    """Through the commands. In a data folder that has the answers already, nothing is asked again."""
    asked = [word for aspect in ASPECTS for word in ("--aspect", aspect)]
    command("import", "clips", "fetv", folder / "clips", "--prompts", folder / "prompts.csv")
    command("judge", "add", judge, "--model", model, "--mode", "yes-no", "--frames", frames, *asked)
    command("judge", "run", "fetv", "--judge", judge, "--yes")
    project = start_in("fetv")
    from judging.finding import find_judge
    from judging.results import judge_scores

    return judge_scores(project, find_judge(project, judge))


def preferences(clips):
    """Each two clips of a prompt that people rated differently."""
    return [
        {"task": a["task"], "model_a": a["model"], "model_b": b["model"]}
        | {"winner": "model_a" if a["human"] > b["human"] else "model_b"}
        for a, b in combinations(clips.to_dicts(), 2)
        if a["task"] == b["task"] and a["human"] != b["human"]
    ]


def row(judge, aspect, clips):
    by_prompt = [part.select("score", "human").to_numpy() for part in clips.sort("task").partition_by("task")]
    draws = np.random.default_rng(0).integers(len(by_prompt), size=(RESAMPLES, len(by_prompt)))
    resampled = [srcc(*np.concatenate([by_prompt[i] for i in draw]).T) for draw in draws]
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    pairs = vidjury.compare(preferences(clips), clips.select("task", "model", "score")).judges[0].a_single
    return (
        f"| {judge} | {aspect} | {len(clips)} | {clips['score'].min():.2f} to {clips['score'].max():.2f} "
        f"| {srcc(*np.concatenate(by_prompt).T):.2f} [{low:.2f}, {high:.2f}] | {pairs.count} "
        f"| {pairs.value:.0%} [{pairs.ci_low:.0%}, {pairs.ci_high:.0%}] |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="With clips/, prompts.csv and human_ratings.csv.")
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM2-256M-Video-Instruct")
    parser.add_argument("--frames", type=int, default=4)
    parser.add_argument("--home", help="A data folder to keep, so that a second run resumes.")
    options = parser.parse_args()
    people = pl.read_csv(options.folder / "human_ratings.csv").rename({"generator": "model"})
    judges = {Path(options.model).name: f"local:{options.model}", "pixels": "baseline:pixels"}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VIDJURY_HOME"] = options.home or scratch
        ratings = {name: rate(options.folder, name, model, options.frames) for name, model in judges.items()}
    print("| Judge | Aspect | Clips | Ratings | SRCC | Pairs | A_single (chance 50%) |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for judge, scores in ratings.items():
        for aspect, column in ASPECTS.items():
            human = people.select("task", "model", human=column)
            print(row(judge, aspect, scores.filter(aspect=aspect).join(human, on=["task", "model"])))


if __name__ == "__main__":
    main()
