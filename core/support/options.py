"""The base of everything that users set in YAML or in a form."""

from collections.abc import Callable, Iterator, Set
from typing import Any, Self

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_jsonable_python


class Options(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        protected_namespaces=(),
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    def options(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in type(self).model_fields}

    def settings(self, *, defaults: bool = True) -> dict[str, Any]:
        """The options as plain data that validates back to an equal object."""
        given = {key: value for key, value in self.options().items() if defaults or key in self.model_fields_set}
        return to_plain(given, defaults=defaults)

    def stages(self) -> Iterator[Any]:
        """Every stage in here, at any depth."""
        for value in self.options().values():
            for part in value if isinstance(value, tuple) else [value]:
                if isinstance(part, Options):
                    yield from part.stages()

    def rebuilt(self, change: Callable[[Any], Any]) -> Self:
        """With every stage in here, at any depth, replaced by what `change` makes of it."""
        changed = {}
        for key, value in self.options().items():
            parts = value if isinstance(value, tuple) else (value,)
            anew = tuple(part.rebuilt(change) if isinstance(part, Options) else part for part in parts)
            if any(new is not old for new, old in zip(anew, parts, strict=True)):
                changed[key] = anew if isinstance(value, tuple) else anew[0]
        return self.model_copy(update=changed) if changed else self


def to_plain(value: Any, *, defaults: bool = True) -> Any:
    if isinstance(value, Options):
        return value.settings(defaults=defaults)
    if isinstance(value, dict):
        return {key: to_plain(item, defaults=defaults) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(item, defaults=defaults) for item in value]
    return sorted(to_jsonable_python(value)) if isinstance(value, Set) else to_jsonable_python(value)
