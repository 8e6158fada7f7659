"""Commands on plugins."""

from itertools import groupby

from .app import Invocation, columns, command


@command("plugins")
def list_plugins(call: Invocation) -> None:
    """List the stages, recipes and studies."""
    registry = call.workspace.registry
    stages = [{"kind": kind, "name": name, "origin": origin} for (kind, name), origin in registry.origins.items()]
    by_kind = groupby(sorted(registry.stages), key=lambda key: key[0])
    rows = [[kind, ", ".join(name for _, name in keys)] for kind, keys in by_kind]
    recipes, studies = sorted(registry.recipes), sorted(registry.studies)
    call.answer(
        {"stages": stages, "recipes": recipes, "studies": studies, "problems": registry.problems},
        columns([*rows, ["recipes", ", ".join(recipes)], ["studies", ", ".join(studies)]]),
        *registry.problems,
    )
