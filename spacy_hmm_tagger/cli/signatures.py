"""Makes a Click command of a function whose parameters carry Typer's `Argument` and `Option`.

Typer's own way fails before version 0.16 with Click 8.2 or later, which pip installs beside it.
"""

from collections.abc import Callable
from inspect import Parameter, getdoc, signature
from pathlib import Path
from typing import Any, get_args, get_origin

import click
from typer.models import ArgumentInfo


class Command(click.Command):
    """Runs `function`, whose docstring is its help."""

    def __init__(self, name: str, function: Callable[..., None], summary: str) -> None:
        parameters = signature(function).parameters.values()
        params = list(map(_click_parameter, parameters))
        super().__init__(
            name, callback=function, params=params, help=getdoc(function), short_help=summary
        )
        marks = [get_args(parameter.annotation)[1] for parameter in parameters]
        arguments = [mark for mark in marks if isinstance(mark, ArgumentInfo)]
        self._arguments = [(mark.metavar or "", mark.help or "") for mark in arguments]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Arguments"):
            formatter.write_dl(self._arguments)
        super().format_options(ctx, formatter)

    def invoke(self, ctx: click.Context) -> None:
        given = ctx.params.items()  # Click has a tuple, perhaps empty, where we take a list or None
        ctx.params = {k: (list(v) or None) if isinstance(v, tuple) else v for k, v in given}
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)


def _click_parameter(parameter: Parameter) -> click.Parameter:
    kind, mark = get_args(parameter.annotation)
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    is_list = get_origin(kind) is list
    kind = get_args(kind)[0] if is_list else kind
    settings: dict[str, Any] = {
        "type": click.Path(path_type=Path) if kind is Path else kind,
        "metavar": mark.metavar,
        "required": parameter.default is Parameter.empty,
    }
    if mark.min is not None or mark.max is not None:
        settings["type"] = (click.IntRange if kind is int else click.FloatRange)(mark.min, mark.max)
    if parameter.default not in (Parameter.empty, None):
        settings["default"] = parameter.default
    if isinstance(mark, ArgumentInfo):
        return click.Argument([parameter.name], nargs=-1 if is_list else 1, **settings)
    # In an annotation, Typer takes the first name of an option for its default.
    names = [name for name in (mark.default, *(mark.param_decls or ())) if isinstance(name, str)]
    names = names or [f"--{parameter.name.replace('_', '-')}"]
    if kind is bool:
        settings["is_flag"] = True
    elif "default" in settings:
        settings["show_default"] = mark.show_default
    return click.Option([parameter.name, *names], multiple=is_list, help=mark.help, **settings)
