"""Figures that others published, or that are known, for public data."""

import json

import numpy as np
import polars as pl
import pytest

import vidjury
from benchmarks.prediction import log_losses, splits
from catalog.files.votes import read_votes, to_comparisons
from ranking.alpha import nominal_alpha


def test_davidsons_pudding(public_data):
    rows = [
        {"model_a": f"brand-{i}", "model_b": f"brand-{j}", "winner": winner}
        for i, j, _, *counts in pl.read_csv(public_data / "tables/pudding.csv").rows()
        for winner, count in zip(("model_a", "model_b", "tie"), counts, strict=True)
        for _ in range(count)
    ]
    fit = vidjury.rank(rows).groups[0].fit
    worths = np.exp(fit.scores) / np.exp(fit.scores).sum()
    np.testing.assert_allclose(worths, [0.1388, 0.1730, 0.1617, 0.1654, 0.1587, 0.2024], atol=1e-4)
    assert fit.tie_weight == pytest.approx(0.7468, abs=2e-4)


def test_krippendorffs_example(public_data):
    table = np.genfromtxt(public_data / "tables/krippendorff.csv", delimiter=",")
    counts = (table.T[:, :, None] == np.arange(1, 6)).sum(axis=1).astype(float)
    assert nominal_alpha(counts).round(3) == 0.743


def test_llmfao_alpha(public_data):
    result = vidjury.agreement(public_data / "llmfao/crowd-comparisons.csv")
    assert (round(result.alpha, 3), result.votes, len(result.annotators)) == (0.291, 8931, 124)


def test_pooled_predicts_llmfao_best(public_data):
    crowd = to_comparisons(read_votes(public_data / "llmfao/crowd-comparisons.csv"))
    losses = {name: loss.mean() for name, loss in log_losses(crowd, splits(crowd)["Whole pairs"]).items()}
    assert losses.pop("`pooled`") < min(losses.values()) - 0.02


def test_genai_bench_accuracy(public_data):
    table = pl.read_csv(public_data / "genai-bench/judges_vs_human.csv", infer_schema=False)
    table = table.with_columns(task="idx", model_a=pl.lit("one"), model_b=pl.lit("two"))
    human = table.filter(judge="gpt4o").select("task", "model_a", "model_b", winner="human_vote")
    verdicts = table.select("task", "judge", "model_a", "model_b", winner="model_vote")
    board = vidjury.compare(human, verdicts, judge_labels={"*": "unanswered"})
    accuracies = [
        round(100 * board[judge].accuracy.value, 2) for judge in ("gpt4o", "gemini-1.5-pro", "llava")
    ]
    assert (accuracies, board.judges[0].judge) == ([48.46, 46.21, 30.40], "gpt4o")
    assert board["llava"].first_share.value * board["llava"].first_share.count == pytest.approx(1067)


def test_llmbar_accuracy_and_consistency(public_data):
    table = pl.read_csv(public_data / "llmbar/both_orders.csv", infer_schema=False).rename({"idx": "task"})
    published = json.loads((public_data / "llmbar/published_statistics.json").read_text())

    def rows(part, column, first, second, *keep):
        winner = pl.format("output-{}", column).fill_null("unanswered")
        return part.select("task", *keep, model_a=pl.lit(first), model_b=pl.lit(second), winner=winner)

    checked = 0
    for (subset,), part in table.group_by("subset"):
        gold = rows(part.filter(judge="GPT-4"), "gold", "output-1", "output-2")
        orders = [("forward", "output-1", "output-2"), ("swapped", "output-2", "output-1")]
        verdicts = pl.concat(rows(part, *order, "judge") for order in orders)
        for result in vidjury.compare(gold, verdicts, both_orders=True).judges:
            figures = {
                name: float(str(value).split()[-1].rstrip("%")) / 100
                for name, value in published[f"{subset}/{result.judge}"].items()
            }
            assert result.accuracy.value == pytest.approx(figures["correct_average"])
            assert result.both_orders_accuracy.value == pytest.approx(figures["correct_both"])
            # LLMBar counts two blank answers as consistent; here they are unanswered.
            assert result.unanswered or result.confident.value == pytest.approx(figures["equal"])
            checked += 1
            if (subset, result.judge) == ("Natural", "GPT-4"):
                assert (result.confident.value, result.confident.count) == (0.95, 100)
    assert checked == len(published)


def test_the_sparse_tasks_of_uve_bench_rank_on_every_aspect(public_data):
    frame = read_votes(public_data / "uve-bench/annotations.json")
    for aspect in [None, *frame["aspect"].unique()]:
        board = vidjury.rank(frame, aspect=aspect)
        assert board.method == "pooled"
        assert all(row.ci_low < row.elo < row.ci_high < row.ci_low + 2500 for row in board.standings)
        assert board.probability_above(board.models[0], board.models[-1]) > 0.975
