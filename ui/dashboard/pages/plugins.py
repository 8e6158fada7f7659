"""Every stage, with its origin, options and checks. No code is ever taken from the browser."""

from inspect import getdoc

from ....core import Stage
from ....core.contracts import Outcome
from ....core.lab import Lab
from ....core.recipes.descriptions import descriptions
from ....core.workspace.presets import hub_stages
from ....core.workspace.scaffolds import KINDS
from ..rendering import render
from ..view import Done, Query, view


def build(lab: Lab) -> None:
    # An edited plugin is another class, so it shows no outcome of the earlier code's.
    outcomes: dict[type[Stage] | None, list[Outcome]] = {}

    def show(_: Query) -> str:
        offered = {"loaders": hub_stages(lab.workspace), "kinds": [*KINDS], "folder": lab.folder / "plugins"}
        return render("plugins", registry=lab.registry, checked=outcomes, about=getdoc, options=descriptions, **offered)

    def check(query: Query) -> None:
        kind, name = query["kind"], query["stage"]
        checked = lab.registry.stages.get((kind, name))
        outcomes[checked] = lab.check_plugin(name, kind)[kind]

    def register(query: Query) -> Done:
        name = query["name"].strip()
        stage = lab.register_model(name, query["loader"], query["model"], replace="confirmed" in query)
        return Done(f"{name} can now be chosen as a {stage.kind}.")

    def new(query: Query) -> Done:
        return Done(f"Wrote {lab.new_plugin(query['kind'], query['name'].strip())[0]}. Edit it, and then press Check.")

    view(lab, show, check, register, new, rescan=lambda _: lab.workspace.rescan_plugins())
