import csv
import io
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from catalog.briefs import save_task
from catalog.editing import rename
from reports.charts.canvas import fitted
from reports.formats.latex import PACKAGES, escape

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")
NAMES = ["<script>alert(1)</script>", "=1+1", r"[x] $\input{/none}$ 9% & #_^~", "可灵 Façade Ωμέγα 🎬"]


@pytest.fixture
def download(project, small, owner_client):
    small.study()
    for model, name in zip(small.models, NAMES, strict=True):
        rename(model, name)
    save_task(project, small.tasks[0].name, prompt=r"@SUM(A1) <img src=x> \end{tabular}")
    return lambda item, name, format: owner_client.get(
        reverse("reports:file", args=[project.pk, item, name, format])
    )


def test_in_pages_spreadsheets_and_figures(project, download, owner_client):
    for item in ("leaderboard", "model", "head-to-head", "pairs"):
        page = owner_client.get(reverse("reports:item", args=[project.pk, item])).text
        assert "&lt;script&gt;" in page
        assert "<script>alert" not in page
        assert "<img src=x" not in page
    tables = [("leaderboard", "models"), ("leaderboard", "win-rates"), ("model", "tasks")]
    cells = [
        cell
        for table in tables
        for row in csv.reader(io.StringIO(download(*table, "csv").text))
        for cell in row
    ]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert set(NAMES) <= set(
        ElementTree.fromstring(download("leaderboard", "intervals", "svg").content).itertext()
    )
    assert b"/Type3" not in download("leaderboard", "intervals", "pdf").content


@pytest.mark.slow
@pytest.mark.skipif(
    not shutil.which("pdflatex") or not shutil.which("pdftotext"), reason="needs TeX and Poppler"
)
def test_in_latex(download, tmp_path):
    tables = download("leaderboard", "models", "tex").text + download("model", "tasks", "tex").text
    everything = escape("".join(map(chr, range(0x600))))
    body = f"\\begin{{document}}\n{tables}\n{everything}\n\\end{{document}}"
    (tmp_path / "paper.tex").write_text(f"\\documentclass{{article}}\\usepackage{{{PACKAGES}}}{body}")
    subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL
    )
    printed = subprocess.run(
        ["pdftotext", "paper.pdf", "-"], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    for text in ("<script>alert(1)</script>", r"\input{/none}", r"\end{tabular}", "KeLing"):
        assert text in printed


@given(st.lists(st.text(max_size=80).map(("checkpoint-" * 4).__add__), max_size=4, unique=True))
def test_long_labels_stay_distinct_and_fit_for_xml(labels):
    short = fitted(labels)
    assert len(set(short)) == len(labels)
    assert all(label.isprintable() for label in short)
