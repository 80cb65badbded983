import typer

commands = typer.Typer()
group = typer.Typer(help="Bring clips, prompts, votes and scores into a project.", no_args_is_help=True)
commands.add_typer(group, name="import")
