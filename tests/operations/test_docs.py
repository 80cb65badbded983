import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
LINK = re.compile(r"\[([^\]]*)\]\((?!https?:)([^)#]*)#?([^)]*)\)")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_files_headings_and_tests_that_exist():
    for page in PAGES:
        for text, path, anchor in LINK.findall(page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, anchor)
            if text.startswith("`test_"):
                assert f"def {text.strip('`')}(" in target.read_text(), text
