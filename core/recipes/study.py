"""A study is a recipe and named changes to it, all run on the same folds."""

from collections.abc import Callable, Mapping
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, PrivateAttr, model_validator

from ..support.errors import UserError
from ..support.options import Options
from .recipe import Recipe
from .registry import Registry
from .settings import NoSuchSettingError, beside, change, load_recipe, load_yaml, with_folds_beside

# Every arm takes these from the study's recipe, so that the arms can be paired and run in one place.
SHARED_KEYS = (
    "target",
    "task",
    "protocol",
    "test_corpus",
    "leave_out",
    "folds",
    "folds_file",
    "repeats",
    "seed",
    "exclude",
    "execution",
)
_MOST_CELLS, _LONGEST_LEVEL = 256, 60
# Each level's name, with the changes that it makes.
Levels = dict[str, dict[str, Any]]
Part = TypeVar("Part", "Arm", "Study")


class Arm(Options):
    name: str
    recipe: str | None = None
    """A recipe to use in place of the study's."""
    set: dict[str, Any] = Field(default_factory=dict)


class Study(Options):
    description: str = ""
    recipe: str
    set: dict[str, Any] = Field(default_factory=dict)
    """Changes to every arm."""
    grid: dict[str, list[Any] | dict[Any, dict[str, Any] | None]] = Field(default_factory=dict)
    """Factors, whose levels are run in every combination: a key with its values, or a name with named changes."""
    arms: tuple[Arm, ...] = ()
    """With a grid, these follow its cells."""
    # Gives an arm the files that lie beside the study's own. A cell keeps the name that it has in the grid.
    _located: Callable[[Arm], Arm] | None = PrivateAttr(default=None)

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if not self.arms and not self.grid:
            raise UserError("This study has nothing to run; give it arms, or a grid.")
        setters: dict[str, str] = {}
        for factor, levels in self.factors().items():
            if len(levels) < max(2, len(self.grid[factor])):
                raise UserError(f"The factor {factor} needs two or more levels, all different; list them in the grid.")
            for key in {key for changes in levels.values() for key in changes}:
                if setters.setdefault(key, factor) != factor:
                    raise UserError(f"The factors {setters[key]} and {factor} both set '{key}'; leave it to one.")
        if (cells := prod(map(len, self.grid.values()))) > _MOST_CELLS:
            raise UserError(f"This grid has {cells} cells, and at most {_MOST_CELLS} are run; use fewer levels.")
        return self

    def factors(self) -> dict[str, Levels]:
        return {
            factor: {_level_name(factor, value, at): {factor: value} for at, value in enumerate(levels)}
            if isinstance(levels, list)
            else {_level_name("", name, at): changes or {} for at, (name, changes) in enumerate(levels.items())}
            for factor, levels in self.grid.items()
        }

    def all_arms(self) -> list[Arm]:
        """The grid's cells, with the last factor changing fastest, and then the arms that are listed."""
        factors, cells = self.factors(), []
        for levels in product(*factors.values()) if factors else ():
            chosen = [*zip(factors, levels, strict=True)]
            changes = {key: value for factor, level in chosen for key, value in factors[factor][level].items()}
            name = ", ".join(f"{factor} = {level}" for factor, level in chosen)
            cells.append(Arm(name=name, recipe=changes.pop("recipe", None), set=changes))
        return [self._located(arm) if self._located else arm for arm in (*cells, *self.arms)]

    def with_changes(self, changes: Mapping[str, Any]) -> "Study":
        """The study that this comes to, with these changes to every arm."""
        shared = {**self.set, **changes}
        return self.model_copy(update={"recipe": shared.pop("recipe", self.recipe), "set": shared})

    def recipes(self, registry: Registry, changes: Mapping[str, Any]) -> dict[str, Recipe]:
        """Each arm's recipe. One of `changes` reaches every arm that has its key, unless the arm itself sets it."""
        arms = self.all_arms()
        if len({arm.name for arm in arms}) < len(arms):
            raise UserError("Two arms of this study have the same name; give each its own.")
        changed = self.with_changes(changes)
        base = changed.recipe
        recipes = {name: load_recipe(registry, name) for name in {base, *(arm.recipe or base for arm in arms)}}
        for key, value in changed.set.items():
            refusals = {}
            for name, recipe in recipes.items():
                try:
                    recipes[name] = change(recipe, {key: value}, registry)
                except NoSuchSettingError as refusal:
                    refusals[name] = refusal
            if len(refusals) == len(recipes):
                raise refusals[base]
        shared = {key: getattr(recipes[base], key) for key in SHARED_KEYS}
        return {arm.name: change(recipes[arm.recipe or base], shared | arm.set, registry) for arm in arms}


def _level_name(key: str, value: Any, position: int) -> str:
    """Names are printed in a paper, so a prompt or a list of people gets a number in place of its text."""
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    text = " + ".join(map(str, value)) or "none" if isinstance(value, list) else str(value)
    is_private = key == "exclude" or key.endswith("prompt") or len(text) > _LONGEST_LEVEL
    return f"level {position + 1}" if is_private else text


def load_study(registry: Registry, name: str) -> Study:
    """A registered study, or a YAML file. The files that it names are looked for beside it first."""
    study, path = load_yaml(Study, name, registry.studies, registry), registry.studies.get(name, Path(name))

    def found(recipe: str) -> str:
        files = (beside(path, recipe + ending) for ending in ("", ".yaml", ".yml") if recipe not in registry.recipes)
        return next((file for file in files if Path(file).is_file()), recipe)

    def located(part: Part) -> Part:
        own = {"recipe": part.recipe and found(part.recipe), "set": with_folds_beside(path, part.set)}
        return part.model_copy(update=own)

    study._located = located
    return located(study)
