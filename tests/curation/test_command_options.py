import pytest

from curation.steps import RECIPES

REQUIRED = {"lmm": "openai:any", "strong": "strong", "weak": "weak", "models": "any"}


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_command_passes_on_just_the_options_that_its_recipe_reads(project, cli, recipe):
    """`cli` raises the error of a command that does not. The unknown task then ends the work early."""
    options = RECIPES[recipe].options
    command = ("generate", "run") if recipe == "generate" else ("curate", recipe)
    given = [f"--{name.removesuffix('s')}={value}" for name, value in REQUIRED.items() if name in options]
    mistake, named = ("--task=nowhere", "nowhere") if "tasks" in options else ("--reasoning=2", "reasoning")
    ran = cli(*command, project.name, *given, mistake)
    assert (ran.returncode, named in ran.stderr) == (1, True), ran.stderr
