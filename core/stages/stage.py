"""The base of every plugin stage.

A stage is a pydantic model whose fields are its options. That one declaration validates YAML, draws the
dashboard's form and makes the cache key. An option may itself be a stage, given by name.
"""

import hashlib
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, get_args

from pydantic import ModelWrapValidatorHandler, ValidationInfo, model_validator

from ..data.languages import Languages
from ..data.targets import Target
from ..support.devices import free_memory
from ..support.errors import UserError
from ..support.options import Options, to_plain
from ..support.placement import placed
from ..support.pretrained import Pretrained

S = TypeVar("S", bound="Stage")


class Stage(Options):
    """Import heavy libraries inside methods, and keep loaded models in a `functools.cached_property`."""

    kind: ClassVar[str]
    name: ClassVar[str]
    # Raise it when the same options start to give other results.
    version: ClassVar[int] = 1
    # Earlier versions whose trained models it still reads as they were meant.
    restores: ClassVar[tuple[int, ...]] = ()
    # For a preset, the stage whose options it saves.
    based_on: ClassVar[str | None] = None
    # Options that change how the work is done and never its result. They stay out of cache keys.
    incidental: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _by_name(cls, value: Any, handler: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Any:
        if isinstance(value, dict) and hasattr(cls, "name") and info.context:
            defaults = {key: default for key, default in _named_defaults(cls).items() if key not in value}
            stage = handler(defaults | value)
            stage.model_fields_set.difference_update(defaults)
            return stage
        if isinstance(value, Stage) or hasattr(cls, "name"):
            return handler(value)
        options = dict(value) if isinstance(value, dict) else {"name": value}
        if "name" not in options:
            raise UserError(f"A {cls.kind} needs a name beside its options ({', '.join(options)}).")
        assert info.context, "stages are looked up by name in a registry"
        return info.context.stage(cls, options.pop("name")).model_validate(options, context=info.context)

    def settings(self, *, defaults: bool = True) -> dict[str, Any]:
        return {"name": self.name, **super().settings(defaults=defaults)}

    def stages(self) -> Iterator["Stage"]:
        yield self
        yield from super().stages()

    def rebuilt(self, change: Callable[[Any], Any]) -> Self:
        return change(super().rebuilt(change))

    def for_languages(self, languages: Languages) -> Self:
        """The stage as it should read a corpus in these languages. Raise a UserError if it cannot."""
        return self

    def describe(self, target: Target) -> str:
        """What it does, in sentences from which it could be written again. A run stores them for its paper.

        Without them, the first paragraph of its docstring stands in.
        """
        return ""

    def pretrained(self) -> list[Pretrained]:
        """The models that this stage itself loads."""
        return []

    def placed(self) -> AbstractContextManager[None]:
        """A run calls the stage within this, where `device()` is the processor if a model is too large for the GPU."""
        return placed(model for part in self.stages() for model in part.pretrained())

    def remote_host(self) -> str | None:
        """The other machine that this stage would send participant data to. The user must confirm it first."""
        return None

    def check(self) -> None:
        """Raise a UserError, before a run is launched, if the options cannot work together."""

    def identity(self) -> Any:
        """Everything that this stage's results depend on."""
        options = {key: value for key, value in self.options().items() if key not in self.incidental}
        revisions = [model.revision() for model in self.pretrained()]
        with self.placed():
            nested = {key: _identity(value) for key, value in options.items()}
            revisions += [model.resolved_precision() for model in self.pretrained() if model.precision == "auto"]
        return [self.kind, self.name, self.version, code_version(type(self)), nested, revisions]

    def files_version(self) -> str:
        """A digest of the files that its options name, if they name any."""
        files = [_identity(value)[1] for value in self.options().values() if _is_file(value)]
        return hashlib.sha256("".join(files).encode()).hexdigest()[:12] if files else ""

    def release(self) -> None:
        """Let go of loaded models."""
        loaded = [(stage, key) for stage in self.stages() for key in vars(stage).keys() - stage.options().keys()]
        for stage, key in loaded:
            del vars(stage)[key]
        if loaded:
            free_memory()


def by_name(stages: Iterable[S]) -> dict[str, S]:
    """A second stage of one name is known as `name-2`."""
    named, counts = {}, Counter[str]()
    for stage in stages:
        counts[stage.name] += 1
        named[stage.name if counts[stage.name] == 1 else f"{stage.name}-{counts[stage.name]}"] = stage
    return named


def description_of(stage: Stage, target: Target) -> str:
    """A subclass with a docstring of its own may work otherwise, so it does not inherit its parent's sentences."""
    owner = next(kind for kind in type(stage).__mro__ if kind.__doc__ or "describe" in vars(kind))
    if "describe" in vars(owner) and (sentences := stage.describe(target)):
        return sentences
    return " ".join(inspect.cleandoc(type(stage).__doc__ or "").partition("\n\n")[0].replace("`", "").split())


def stage_base(annotation: Any) -> type[Stage] | None:
    """The kind of stage that an option with this annotation holds."""
    candidates = (annotation, *get_args(annotation))
    return next((kind for kind in candidates if isinstance(kind, type) and issubclass(kind, Stage)), None)


@cache
def _named_defaults(stage: type[Stage]) -> dict[str, Any]:
    """The defaults that give a stage by its name, which only a registry can look up."""
    defaults = {key: field.default for key, field in stage.model_fields.items() if stage_base(field.annotation)}
    return {key: default for key, default in defaults.items() if isinstance(default, str | dict | list | tuple)}


@cache
def code_version(stage: type[Stage]) -> str:
    """Editing an outside plugin invalidates what it cached. Upgrading Ablatory does not: built-ins keep `version`."""
    if stage.__module__.startswith("ablatory."):
        return ""
    package = sys.modules.get(stage.__module__.partition(".")[0])
    root = Path(getattr(package, "__file__", None) or inspect.getfile(stage))
    files = sorted(root.parent.rglob("*.py")) if root.name == "__init__.py" else [root]
    source = getattr(package, "__source__", None) or b"".join(file.read_bytes() for file in files)
    return hashlib.sha256(source).hexdigest()[:12]


def _is_file(value: Any) -> bool:
    return isinstance(value, Path) and value.expanduser().is_file()


def _identity(value: Any) -> Any:
    """An option in a cache key: a stage at any depth with its version, and a file with its content."""
    if isinstance(value, Stage):
        return value.identity()
    if isinstance(value, Options | dict):
        return {key: _identity(item) for key, item in (value if isinstance(value, dict) else value.options()).items()}
    if _is_file(value):
        with value.expanduser().open("rb") as file:
            return [str(value), hashlib.file_digest(file, "sha256").hexdigest()]
    return [*map(_identity, value)] if isinstance(value, tuple | list) else to_plain(value)
