import json
import zlib
from math import exp

import polars as pl
import pytest

import vidjury
from catalog.aspects.built_in import BUILT_IN
from catalog.files.votes import read_votes


@pytest.fixture
def annotations(public_data):
    return public_data / "uve-bench/annotations.json"


def labels(path):
    records = json.loads(path.read_text())
    return [(key, record, aspect) for key, record in records.items() for aspect in record["subaspects"]]


def made_up(*names):
    return zlib.crc32(repr(names).encode()) / 2**32


def plain_a_single(path, score):
    credits = []
    for _, record, aspect in labels(path):
        a, b = (score(record[side], aspect, record["prompt"]) for side in ("video_a", "video_b"))
        good = min(1, exp(-10 * (0.8 - a))) * min(1, exp(-10 * (0.8 - b)))
        bad = min(1, exp(-10 * (a - 0.4))) * min(1, exp(-10 * (b - 0.4)))
        by_label = {"A is better": a > b, "B is better": b > a, "same good": good, "same bad": bad}
        credits.append(by_label[record["preference"]])
    return sum(credits) / len(credits)


def shown(path):
    sides = ("video_a", "video_b")
    return sorted({(r[side], aspect, r["prompt"] or "") for _, r, aspect in labels(path) for side in sides})


def test_the_published_counts(annotations):
    full, even = read_votes(annotations), annotations.with_name("annotations_balanced.json")
    assert (len(full), pl.concat([full["clip_a"], full["clip_b"]]).n_unique()) == (4_042, 1_230)
    assert set(full["aspect"]) == set(BUILT_IN)
    shared = read_votes(even).join(full, on=full.columns, how="semi")
    assert len(shared) == 2_411


def test_scores_by_video_aspect_and_prompt_through_the_command(cli, annotations, tmp_path):
    rows = [(*each, made_up(*each)) for each in shown(annotations)]
    pl.DataFrame(rows, ["video", "aspect", "prompt", "score"], orient="row").write_csv(tmp_path / "own.csv")
    board = cli("compare", annotations, tmp_path / "own.csv", "--format", "json").json()
    expected = plain_a_single(annotations, lambda video, aspect, prompt: made_up(video, aspect, prompt or ""))
    (judge,), (whole, *aspects) = board["judges"], board["aspects"]
    assert judge["a_single"] == whole["a_single"] == pytest.approx(expected)
    assert whole["single_chance"] == pytest.approx(expected, abs=0.03)
    assert (whole["a_single_count"], len(aspects), judge["models"]) == (4_042, 15, 8)


def test_one_score_a_video_by_path_or_by_task_and_model(annotations):
    expected = plain_a_single(annotations, lambda video, *_: made_up(video))
    votes = read_votes(annotations)
    sides = pl.concat(votes.select("task", model=f"model_{s}", video=f"clip_{s}") for s in "ab").unique()
    scores = sides.with_columns(score=pl.col("video").map_elements(made_up, pl.Float64))
    for table in (
        scores.select("video", "score").unique(),
        scores.select("clips/" + pl.col("video").alias("video"), "score")
        .rename({"literal": "video"})
        .unique(),
        scores.drop("video"),
    ):
        found = vidjury.compare(annotations, table).judges[0].a_single
        assert (found.count, found.value) == (4_042, pytest.approx(expected))


def test_verdicts_in_the_benchmarks_own_format(annotations):
    records = json.loads(annotations.read_text())
    always_first = {key: record | {"preference": "A is better"} for key, record in records.items()}
    whole = vidjury.compare(annotations, always_first).aspects[0]
    firsts = sum(record["preference"] == "A is better" for _, record, _ in labels(annotations))
    assert whole.a_pair.value == pytest.approx(firsts / 4_042, abs=0.002)
    assert whole.a_pair_balanced.value == pytest.approx(whole.pair_chance, abs=0.02)


def test_verdicts_that_name_only_the_videos(annotations):
    verdicts = read_votes(annotations).select("aspect", "winner", video_a="clip_a", video_b="clip_b")
    found = {row.aspect: row.a_pair for row in vidjury.compare(annotations, verdicts).aspects}
    assert (found[None].count, found["aesthetic_quality"].value) == (4_042, pytest.approx(1, abs=0.02))


def test_scores_that_fit_no_vote_are_refused_with_an_example(annotations):
    with pytest.raises(ValueError, match=r"fit no vote.*\.mp4"):
        vidjury.compare(annotations, [{"task": "x", "model": "y", "score": 1}])
    with pytest.raises(ValueError, match="row 1"):
        vidjury.compare(annotations, [{"task": "x", "model": "y", "score": "high"}])
