"""Makes a study from a recipe: one arm for each part that is removed, and for each value that is swept, or a grid."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..support.errors import UserError
from .form import OFF, Field, Form
from .recipe import listed
from .registry import Registry
from .settings import change, difference, load_recipe, parse_value
from .study import SHARED_KEYS, Arm, Study, load_study

_NOT_VARIED = (*SHARED_KEYS, "description", "role", "suggested", "search")
# One round of folds can show only a very large difference.
REPEATS = 5
# The recipe that a run started from, and its changes to that.
Origin = tuple[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Design:
    """The choices that make a study: a registered `study`, or else the parts removed and the values swept."""

    recipe: str
    study: str | None = None
    removed: Sequence[str] = ()
    swept: Sequence[tuple[str, str]] = ()
    grid: bool = False


def study_choices(
    registry: Registry, name: str, changes: Mapping[str, Any] | None = None
) -> tuple[dict[str, Field], dict[str, Field]]:
    """By key, the parts that are on and can be off, and the options that can be swept.

    `changes` to every arm can add a part to remove, such as a second encoder.
    """
    own = {key: value for key, value in (changes or {}).items() if key != "recipe"}
    form = Form(registry, change(load_recipe(registry, name), own, registry), {})
    fields = {field.key: field for field in _walk(form.fields.values())}
    removable = {key: field for key, field in fields.items() if key != "transcriber" and _is_removable(field)}
    for key, field in fields.items():
        if field.is_section and field.control == "ticks" and len(names := listed(field.text)) > 1:
            removable |= {f"{key}.{name}": replace(field, title=f"{field.title}: {name}") for name in names}
    swept = {key: own for key, own in fields.items() if own.control in ("choice", "ticks") or not own.is_section}
    return removable, swept


def design_study(
    registry: Registry,
    name: str,
    removed: Sequence[str] = (),
    swept: Iterable[tuple[str, Any]] = (),
    changes: Mapping[str, Any] | None = None,
    *,
    grid: bool = False,
) -> Study:
    """Each arm makes one change, so that its difference from the first arm has one cause. A `grid` combines them all.

    An arm is left out if it comes to the same as an earlier one, once every arm has the `changes`.
    """
    shared = {"repeats": max(load_recipe(registry, name).repeats, REPEATS)}
    parts = {
        key: False if part.control == "tick" and not part.is_section else None
        for key, part in study_choices(registry, name, changes)[0].items()
        if key in removed
    }
    if grid:
        return Study(recipe=name, set=shared, grid=_factors(parts, swept))
    arms = {name: {}} | {_without(key): {key: off} for key, off in parts.items()}
    arms |= {f"{key} = {value}": {key: value} for key, value in swept}
    every = tuple(Arm(name=title, set=own) for title, own in arms.items())
    study = Study(recipe=name, set=shared, arms=every)
    settings = [own.settings() for own in study.recipes(registry, changes or {}).values()]
    distinct = tuple(arm for at, arm in enumerate(every) if settings[at] not in settings[:at])
    if len(distinct) == 1:
        raise UserError("Tick a part to remove, or list values to sweep other than the recipe's own.")
    return study.model_copy(update={"arms": distinct})


def _factors(parts: Mapping[str, Any], swept: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Each part is a factor, with it and without it, and so is each key that is swept."""
    grid: dict[str, Any] = {key: {"on": {}, "off": {key: off}} for key, off in parts.items()}
    for key, value in swept:
        if key in parts:
            raise UserError(f"'{key}' is both removed and swept; untick it, and add null to its values.")
        if value not in grid.setdefault(key, []):
            grid[key].append(value)
    if len(grid) < 2:
        raise UserError("A grid needs two or more factors; tick parts to remove, or list values to sweep.")
    return grid


def design_behind(
    registry: Registry, arms: Mapping[str, Origin | None], grid: Mapping[str, Sequence[str]], changes: Mapping[str, Any]
) -> Design | None:
    """The choices that give a study with these arms. An arm without a run has no origin.

    A designed arm's name says what it changes, and outlives its run. What is read from the names is designed anew, and
    counts only if it gives the same arms.
    """
    bases = {name: origin[0] for name, origin in arms.items() if origin}
    for name in registry.studies:
        with suppress(UserError):
            study = load_study(registry, name)
            recipe = next((bases[a.name] for a in study.all_arms() if a.name in bases and not a.recipe), study.recipe)
            if _gives(registry, study.with_changes({**changes, "recipe": recipe}), arms):
                return Design(recipe, name)
    first, *others = arms
    recipe = next(iter(bases.values()), "") if grid else first
    with suppress(UserError):
        parts, _ = study_choices(registry, recipe, changes)
        removed = [key for key in parts if grid.get(key) == ["on", "off"] or _without(key) in others]
        swept = [(key, level) for key, levels in grid.items() if key not in removed for level in levels]
        if not grid:
            swept = [(key, value) for key, equals, value in (name.partition(" = ") for name in others) if equals]
        swept = [(key, "null" if value == (OFF if grid else "None") else value) for key, value in swept]
        values = [(key, parse_value(value)) for key, value in swept]
        study = design_study(registry, recipe, removed, values, changes, grid=bool(grid))
        is_spelt_out = not any(re.fullmatch(r"level \d+|none|.* \+ .*", value) for _, value in swept if grid)
        if is_spelt_out and _gives(registry, study.with_changes(changes), arms):
            return Design(recipe, None, removed, swept, bool(grid))
    return None


def _gives(registry: Registry, study: Study, arms: Mapping[str, Origin | None]) -> bool:
    """An edited copy of a study has the same names, so the runs that remain must have its settings too."""

    def essence(changes: Mapping[str, Any]) -> dict[str, Any]:
        return {key: own for key, own in changes.items() if key.partition(".")[0] not in _NOT_VARIED}

    if [arm.name for arm in study.all_arms()] != [*arms]:
        return False
    recipes = study.recipes(registry, {})
    return all(
        essence(difference(load_recipe(registry, origin[0]), recipes[name])) == essence(origin[1])
        for name, origin in arms.items()
        if origin
    )


def _without(key: str) -> str:
    return f"without {key.removeprefix('model.')}"


def _is_removable(field: Field) -> bool:
    if field.control == "tick":
        return bool(field.text) and (field.is_section or field.key.startswith("model."))
    if field.key == "covariates":
        return bool(field.text)
    return field.is_section and OFF in field.choices and field.text != OFF


def _walk(fields: Iterable[Field]) -> Iterator[Field]:
    for field in fields:
        if field.key not in _NOT_VARIED:
            yield field
            yield from _walk(field.fields)
