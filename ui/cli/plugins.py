"""Commands on plugins."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from ...core import UserError
from ...core.workspace.scaffolds import KINDS
from .app import AsJson, Changes, Folder, Invocation, Replace, app, assigned, command, say

plugins = typer.Typer()
app.add_typer(plugins, name="plugins")


@plugins.callback(invoke_without_command=True)
def list_plugins(context: typer.Context, folder: Folder = None, as_json: AsJson = False) -> None:
    """List the stages, recipes and studies, or make and check a plugin."""
    call = context.obj = context.obj.with_options(folder, as_json)
    if context.invoked_subcommand:
        return
    registry = call.lab.registry
    stages = [{"kind": kind, "name": name, "origin": origin} for (kind, name), origin in registry.origins.items()]
    by_kind = groupby(sorted(registry.origins), key=lambda key: key[0])
    rows = [[kind, ", ".join(name for _, name in keys)] for kind, keys in by_kind]
    recipes, studies = sorted(registry.recipes), sorted(registry.studies)
    call.answer(
        {"stages": stages, "recipes": recipes, "studies": studies, "problems": registry.problems},
        [*rows, ["recipes", ", ".join(recipes)], ["studies", ", ".join(studies)]],
        *registry.problems,
    )


@command("new", plugins)
def new(
    call: Invocation,
    kind: Annotated[str, typer.Argument(help=", ".join(KINDS))],
    name: str,
    package: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a package with a test here.")] = None,
) -> None:
    """Write a small working plugin, as one file in the workspace."""
    files = call.lab.new_plugin(kind, name, package)
    following = f"Install it with `pip install -e {package}`, and then" if package else "Edit it, and then"
    call.answer(
        {"files": [*map(str, files)]},
        *(f"Wrote {f}" for f in files),
        f"{following} run `ablatory plugins check {name}`.",
    )


@command("check", plugins)
def check(call: Invocation, name: str, changes: Changes = None) -> None:
    """Check that a stage keeps the contract of its kind. --set changes the stage's own options."""
    say(*call.lab.registry.problems)
    found = call.lab.check_plugin(name, changes=assigned(changes))
    outcomes = [{"kind": kind, **asdict(outcome)} for kind, own in found.items() for outcome in own]
    call.answer({"checks": outcomes}, ([o["kind"], o["check"], o["failure"] or "passed"] for o in outcomes))
    if failures := [outcome["failure"] for outcome in outcomes if outcome["failure"]]:
        raise UserError(f"{name} fails {len(failures)} of {len(outcomes)} checks. {failures[0]}")


@command("register", plugins)
def register(
    call: Invocation,
    name: str,
    stage: Annotated[str, typer.Argument(help="What loads it, such as self-supervised, sentence or transformers.")],
    model: Annotated[str, typer.Argument(help="A hub name or a folder.")],
    replace: Replace = False,
) -> None:
    """Give a pretrained model a stage of its own, with no code."""
    kind = call.lab.register_model(name, stage, model, replace=replace).kind
    call.answer({"kind": kind, "name": name}, f"{name} can now be chosen as a {kind}.")
