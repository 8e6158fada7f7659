"""The app, and the two options that every command takes: `--workspace` and `--json`."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ...core.jobs import up_to_date
from ...core.lab import Lab
from ...core.lab.display import Block
from ...core.recipes.settings import parse_assignment
from ...core.workspace import Workspace

# The steps of a study, in the order of the manual.
STEPS_OF_A_STUDY = {
    "Start": "serve demo",
    "Bring a study in": "get import corpora corpus swap-roles relocate",
    "Run methods": "run study added-value runs show resume cancel prefetch",
    "Read and compare the results": "compare studies clinical markers explain audit learning-curve detectable "
    "import-predictions",
    "Review a language model": "queue review course blind raters validity try-prompt allow-host",
    "Write up and hand over": "export reproduce predict",
    "Extend and tidy up": "plugins cache delete readmit",
}


class _InSteps(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for step, names in STEPS_OF_A_STUDY.items():
            with formatter.section(step):
                formatter.write_dl([(name, self.commands[name].get_short_help_str(200)) for name in names.split()])


app = typer.Typer(
    cls=_InSteps, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)

Folder = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="DIR", help="Otherwise $ABLATORY_WORKSPACE, or your user data folder."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Changes = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")]
Force = Annotated[bool, typer.Option("--force", help="Start even if a model does not seem to fit in memory.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what was saved under this name before.")]


@dataclass
class Invocation:
    folder: Path | None
    as_json: bool
    reviewer: str = ""

    @cached_property
    def lab(self) -> Lab:
        return Lab(self.folder, reviewer=self.reviewer or os.environ.get("ABLATORY_REVIEWER", ""))

    @property
    def workspace(self) -> Workspace:
        return up_to_date(self.lab.workspace)

    def with_options(self, folder: Path | None, as_json: bool) -> "Invocation":
        return Invocation(folder or self.folder, as_json or self.as_json)

    def answer(self, document: Any, *blocks: Block) -> None:
        text = (block if isinstance(block, str) else _in_columns(block) for block in blocks)
        print(json.dumps(document, allow_nan=False) if self.as_json else "\n".join(text), flush=True)


def assigned(assignments: list[str] | None, **named: Any) -> dict[str, Any]:
    """What KEY=VALUE options say, on top of those `named` options that were given."""
    return {key: value for key, value in named.items() if value} | dict(map(parse_assignment, assignments or []))


def say(*lines: str) -> None:
    """Progress and asides go to standard error."""
    for line in lines:
        print(line, file=sys.stderr, flush=True)


def can_ask() -> bool:
    """Windows takes even its null device for a terminal, so the question must also have somewhere to show."""
    return sys.stdin.isatty() and sys.stderr.isatty()


class Phases:
    """Says each phase of some work once."""

    def __init__(self) -> None:
        self._last = ""

    def begin(self, phase: str) -> None:
        if phase != self._last:
            say(phase)
            self._last = phase


def _in_columns(rows: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


@app.callback()
def _before_any_command(context: typer.Context, folder: Folder = None, as_json: AsJson = False) -> None:
    """Model depression and cognitive impairment from recorded interviews. For research, not for diagnosis."""
    context.obj = Invocation(folder, as_json)


def command(
    name: str, group: typer.Typer = app, **settings: Any
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a function that takes an Invocation first. The shared options work before the command or after it."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def wrapper(
            *, context: typer.Context, folder: Folder = None, as_json: AsJson = False, **arguments: Any
        ) -> None:
            context.obj = context.obj.with_options(folder, as_json)
            function(context.obj, **arguments)

        own = list(inspect.signature(function).parameters.values())[1:]
        shared = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            for key, default, annotation in (
                ("context", None, typer.Context),
                ("folder", None, Folder),
                ("as_json", False, AsJson),
            )
        ]
        vars(wrapper)["__signature__"] = inspect.Signature(own + shared)
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + shared}
        group.command(name, **settings)(wrapper)
        return function

    return register
