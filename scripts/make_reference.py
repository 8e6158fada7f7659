"""Writes docs/reference.md from the stages' own declarations: python scripts/make_reference.py"""

import csv
import inspect
from collections.abc import Iterator
from pathlib import Path

from ablatory.core import Instrument, Item, Options, Schedule, Stage
from ablatory.core.recipes import hookspecs
from ablatory.core.recipes.descriptions import descriptions
from ablatory.core.recipes.execution import Execution
from ablatory.core.recipes.recipe import Augmentation, Recipe
from ablatory.core.recipes.registry import Registry
from ablatory.core.stages.search import Search
from ablatory.core.support.options import to_plain
from ablatory.core.support.yaml_text import to_yaml

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
ACTIONS = list(csv.DictReader(Path(__file__).with_name("actions.csv").read_text(encoding="utf-8").splitlines()))


def one_line(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", r"\|")


def option_table(options: type[Options]) -> Iterator[str]:
    if options.model_fields:
        yield "| Option | Default | Meaning |\n|---|---|---|"
    for key, field in options.model_fields.items():
        value = field.get_default(call_default_factory=True)
        if field.is_required() or (isinstance(value, Options) and not isinstance(value, Stage)):
            default = ""
        elif isinstance(value, str) and len(value) > 60:
            default = "(built in)"
        else:
            default = f"`{value.name if isinstance(value, Stage) else to_yaml(to_plain(value), one_line=True)}`"
        yield f"| `{key}` | {default} | {one_line(descriptions(options)[key])} |"


def reference() -> Iterator[str]:
    yield "# Reference\n\nWritten by `scripts/make_reference.py`."
    yield "\n## Actions\n\nEach action has a button in the dashboard, a command, and a method of `Lab`.\n"
    yield "| Action | Button | Command | Method |\n|---|---|---|---|"
    for row in ACTIONS:
        yield "| {action} | {page}: **{button}** | `{command}` | `{method}` |".format(**row)
    for title, options in (
        ("A recipe", Recipe),
        ("`train`", Schedule),
        ("`augment`", Augmentation),
        ("`search`", Search),
        ("`execution`", Execution),
        ("An instrument", Instrument),
        ("An instrument's item", Item),
    ):
        yield f"\n## {title}\n"
        yield from option_table(options)
    registry = Registry()
    for hook, base in hookspecs.STAGE_HOOKS.items():
        yield f"\n## {base.kind.capitalize()}\n"
        yield f"{one_line(hookspecs.HOOKS[hook].about)} The hook `{hook}` returns subclasses of `{base.__name__}`."
        for name, stage in registry.named(base).items():
            if stage.__module__.startswith("ablatory."):
                yield f"\n### `{name}`\n\n{one_line(inspect.getdoc(stage))}" + "\n" * bool(stage.model_fields)
                yield from option_table(stage)
    yield "\n## Other hooks\n"
    yield from (f"- `{name}`: {hook.about}" for name, hook in hookspecs.HOOKS.items() if not hook.base)


if __name__ == "__main__":
    PAGE.write_text("\n".join(reference()) + "\n", encoding="utf-8")
