"""However thin or lopsided the data, each result is a document or a reason, and never a crash."""

import json
import random

import polars as pl
import pytest

from accounts.errors import UserError
from annotation.importing import import_study
from catalog.briefs import save_task
from catalog.files.comparisons import SCHEMA
from judging.imported import store_imported
from ranking.errors import RankingError
from reports.data import ProjectData
from reports.folder.editions import Editions
from reports.formats.data import document_json
from reports.formats.files import block_file
from reports.formats.html import Places, document_html
from reports.items import ITEMS
from reports.options import Options
from reports.references import store_reference
from reports.results import result

WINNERS = [
    ["model_a", "model_b", "tie", "unanswered"],
    ["tie"],
    ["model_a"],
    ["unanswered"],
    ["model_a", "model_b"],
]
TASKS = [[""], ["t1"], ["t1", "t2"], [f"t{number}" for number in range(1, 7)], ["t1", "other"]]


def votes(rng, both_orders=False):
    tasks, winners = rng.choice(TASKS[both_orders:]), rng.choice(WINNERS)
    raters, aspects = rng.choice([[""], ["x", "y"]]), rng.choice([[""], [""], ["look", "dynamic_degree"]])
    rows = []
    for _ in range(rng.choice([1, 4, 60])):
        task, pair, rest = (
            rng.choice(tasks),
            rng.sample("abcd", 2),
            [rng.choice(raters), rng.choice(aspects), "", "", ""],
        )
        rows += [
            [task, *order, rng.choice(winners), *rest] for order in [pair, pair[::-1]][: 1 + both_orders]
        ]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def fill(project, rng):
    for number, kind in enumerate(["t2v", "t2v", "kft", "flt"], 1):
        save_task(project, f"t{number}", type=kind, tags={"S": str(number % 2)})
    if rng.random() < 0.8:
        import_study(project, "people", votes(rng), {})
    for number in range(rng.choice([0, 2, 3])):
        both = rng.random() < 0.5
        store_imported(project, f"judge-{number}", votes(rng, both), source="file", both_orders=both)
    if rng.random() < 0.5:
        rows = [
            (task, model, "", "", rng.choice([1.0, 2.0]))
            for task in rng.choice(TASKS)
            for model in rng.sample("abcz", rng.randint(1, 4))
        ]
        store_imported(
            project,
            "scorer",
            pl.DataFrame(rows, ["task", "model", "clip", "aspect", "score"], orient="row"),
            source="file",
        )
    store_reference(
        project,
        "arena",
        pl.DataFrame({"model": list("abz"), "rank": [1.0, rng.choice([1, 2]), 3], "score": None}),
    )


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed > 5)) for seed in range(16)]
)
def test_every_result_of_random_votes(project, seed):
    fill(project, random.Random(seed))
    data, editions = ProjectData(project), Editions()
    documents = []
    for item in ITEMS.values():
        documents += [edition.document for edition in editions.add(data, item, Options())]
        for options in (
            Options(judge=("scorer",), model="a", against="b", task="t1"),
            Options(type="kft", method="raven"),
        ):
            try:
                documents.append(result(data, item, options))
            except (UserError, RankingError) as error:
                assert str(error).endswith(".")  # noqa: PT017
    for document in documents:
        json.dumps(document_json(document), allow_nan=False)
        assert "nan" not in document_html(document, Places()).split()
        assert all(block_file(document, table, "csv", "name") for table in document.tables)
