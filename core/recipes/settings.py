"""Reads recipes from YAML, and applies `key.path=value` changes to them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from ..stages.stage import Stage, by_name, stage_base
from ..support.errors import UserError, plain_errors, unknown
from ..support.options import Options, to_plain
from ..support.yaml_text import parse_yaml
from .recipe import Recipe
from .registry import Registry

O = TypeVar("O", bound=Options)  # noqa: E741


class NoSuchSettingError(UserError):
    """The recipe has no such key, or the stage that would have it is switched off."""


def parse_assignment(assignment: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise UserError(f"'{assignment}' is not a setting; write it as KEY=VALUE, such as train.epochs=20.")
    return key, parse_value(value)


def parse_value(text: str) -> Any:
    """`null`, a list or a mapping as YAML writes them. Anything else is text, such as "{dialogue} Why?"."""
    is_yaml = re.fullmatch(r"null|\[.*\]|\{(\s*|[^{}]*:.*)\}|", text, re.S)
    return parse_yaml(text, f"'{text[:80]}{'…' * (len(text) > 80)}'") if is_yaml else text


def load_yaml(kind: type[O], name: str, registered: Mapping[str, Path], registry: Registry) -> O:
    """One that is registered under this name, or else the file."""
    path = registered.get(name, Path(name))
    if name not in registered and not path.is_file():
        raise registry.lacks(f"{kind.__name__.lower()} or file", name, registered)
    return validate(kind, with_folds_beside(path, parse_yaml(path.read_bytes(), path.name)), registry)


def load_recipe(registry: Registry, name: str) -> Recipe:
    return load_yaml(Recipe, name, registry.recipes, registry)


def beside(file: Path, name: str) -> str:
    """The file of this name in the folder of the one that names it. If there is none, the name stays as it is."""
    return str(found.absolute()) if (found := file.parent / name).is_file() else name


def with_folds_beside(file: Path, written: Any) -> Any:
    if isinstance(written, dict) and isinstance(folds := written.get("folds_file"), str):
        return written | {"folds_file": beside(file, folds)}
    return written


def recipes_with(registry: Registry, key: str, value: str) -> dict[str, Recipe]:
    """The registered recipes whose files give this setting. A broken one is passed over, and reported when launched."""
    found = {}
    for name, path in registry.recipes.items():
        with suppress(UserError):
            if isinstance(written := parse_yaml(path.read_bytes(), name), dict) and written.get(key) == value:
                found[name] = validate(Recipe, written, registry)
    return found


def covariates_alone(registry: Registry, covariates: Sequence[str]) -> dict[str, Recipe]:
    """The recipe that reads nothing but these columns, by its name."""
    found = recipes_with(registry, "role", "covariates alone").items()
    return {name: change(recipe, {"covariates": covariates}, registry) for name, recipe in found}


def validate(kind: type[O], settings: Any, registry: Registry) -> O:
    with plain_errors([]):
        return kind.model_validate(settings, context=registry)


def change(options: O, changes: Mapping[str, Any], registry: Registry) -> O:
    """Apply each change in turn. A stage that is swapped by name hands on the options that both accept.

    A control that is given another model becomes a method, and so gets controls, unless `changes` gives its role.
    """
    before = options
    for key, value in changes.items():
        options = _changed(options, key.split("."), 0, value, registry)
    if isinstance(options, Recipe) and _replaces_control(before, options):
        anew = {"role": "method", "description": ""}
        return options.model_copy(update={key: anew[key] for key in anew if key not in changes})
    return options


def _replaces_control(before: Options, after: Recipe) -> bool:
    return isinstance(before, Recipe) and before.role.endswith("control") and before.model.name != after.model.name


def difference(base: Options, other: Options) -> dict[str, Any]:
    """The changes that turn `base` into `other`."""
    changes, before, after = {}, to_plain(base.options()), to_plain(other.options())
    for key, value in other.options().items():
        if before[key] == after[key]:
            continue
        if isinstance(value, Options) and type(value) is type(getattr(base, key)):
            changes |= {f"{key}.{inner}": held for inner, held in difference(getattr(base, key), value).items()}
        else:
            changes[key] = after[key]
    return changes


def _changed(options: O, path: list[str], depth: int, value: Any, registry: Registry) -> O:
    fields, key = type(options).model_fields, path[depth].replace("-", "_")
    if key not in fields:
        prefix = "".join(f"{part}." for part in path[:depth])
        raise NoSuchSettingError(unknown("setting", prefix + key, (prefix + field for field in fields)))
    current, rest = getattr(options, key), path[depth + 1 :]
    named = by_name(stage for stage in current if isinstance(stage, Stage)) if isinstance(current, tuple) else {}
    if rest and rest[0] in named and len(rest) > 1:
        value = tuple((named | {rest[0]: _changed(named[rest[0]], path, depth + 2, value, registry)}).values())
    elif rest and rest[0] in named and value is None:
        value = tuple(stage for name, stage in named.items() if name != rest[0])
    elif rest and named and rest != ["name"]:
        raise NoSuchSettingError(f"'{'.'.join(path)}' cannot be set; put one of {', '.join(named)} before the option.")
    elif rest and isinstance(current, dict):
        value = _with_entry(current, rest, value)
    elif rest and not (rest == ["name"] and stage_base(fields[key].annotation)):
        if not isinstance(current, Options):
            state = "is switched off in this recipe" if current is None else "has no options"
            raise NoSuchSettingError(f"'{'.'.join(path)}' cannot be set, because '{key}' {state}.")
        value = _changed(current, path, depth + 1, value, registry)
    elif isinstance(current, Stage) and isinstance(value, str) and (base := stage_base(fields[key].annotation)):
        value = {"name": value, **_handed_on(current, registry.stage(base, value), registry)}
    elif isinstance(current, Options) and isinstance(value, dict) and "name" not in value:
        value = change(current, value, registry)
    with plain_errors(path[:depth]):
        return type(options).model_validate({**_given(options), key: value}, context=registry)


def _handed_on(current: Stage, chosen: type[Stage], registry: Registry) -> dict[str, Any]:
    """The given options that the chosen stage accepts. A preset is chosen for its own, so it takes over none."""
    given = {key: held for key, held in _given(current).items() if key in chosen.model_fields and not chosen.based_on}
    try:
        chosen.model_validate(given, context=registry)
    except ValidationError as error:
        refused = {key for fault in error.errors() for key in fault["loc"][:1]}
        return {key: held for key, held in given.items() if key not in refused}
    return given


def _with_entry(mapping: Any, path: list[str], value: Any) -> dict[str, Any]:
    held = mapping if isinstance(mapping, dict) else {}
    return held | {path[0]: _with_entry(held.get(path[0]), path[1:], value) if path[1:] else value}


def _given(options: Options) -> dict[str, Any]:
    return {key: getattr(options, key) for key in options.model_fields_set}
