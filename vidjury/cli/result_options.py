"""The options of results, as options of commands."""

from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter, Signature
from typing import Annotated

import typer

from reports.options import HELP, REPEATED, Options


def with_options(names: tuple[str, ...]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Shows Typer a command's `**options` as these fields of `Options`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        *parameters, _ = Signature.from_callable(command).parameters.values()
        for option in (option for option in fields(Options) if option.name in names):
            kind, default = (list[str], []) if option.name in REPEATED else (option.type, option.default)
            typed = Annotated[kind, typer.Option(help=HELP[option.name], show_default=False)]  # type: ignore[valid-type]
            parameters.append(
                Parameter(option.name, Parameter.KEYWORD_ONLY, default=default, annotation=typed)
            )
        command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return command

    return decorate
