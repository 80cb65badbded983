import pytest


@pytest.fixture
def import_text(cli, project, tmp_path):
    """Runs `vidjury import KIND` on a file with this text."""

    def run(kind, text, *options, name="outside"):
        (path := tmp_path / f"{kind}.csv").write_text(text, encoding="utf-8")
        return cli("import", kind, project.name, path, "--as", name, "--format", "json", *options)

    return run
