"""A recipe as a form: a field for each option, and the one recipe that whatever was typed into them comes to."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from ...storage.cache import fingerprint
from ..stages.stage import Stage, by_name, stage_base
from ..support.errors import UserError, explain
from ..support.options import Options, to_plain
from ..support.yaml_text import to_yaml
from .descriptions import descriptions
from .recipe import Recipe, listed
from .registry import Registry
from .settings import change, parse_value

OFF = "off"


@dataclass
class Field:
    """`key` is the setting as `--set` has it, and `name` is what typed text is filed under.

    A tick's text is "true" or empty. That of several ticks is the ticked choices, with commas between them.
    """

    control: Literal["text", "prose", "choice", "tick", "ticks", "none"]
    text: str
    read: Callable[[str], Any]
    choices: Sequence[str] = ()
    # A section holds a stage or a group of options, whose fields depend on its own.
    is_section: bool = False
    fields: Sequence["Field"] = ()
    key: str = ""
    name: str = ""
    title: str = ""
    about: str = ""
    edited: bool = False
    refusal: str = ""


class Form:
    """It is always worked out from the recipe as written, so the order of the edits does not matter.

    Text for an option that the chosen stages lack is passed over, and counts again when a stage has that option.
    """

    def __init__(self, registry: Registry, recipe: Recipe, typed: Mapping[str, str], prefix: str = "") -> None:
        self._registry, self._typed, self.recipe = registry, typed, recipe
        self._changes: dict[str, Any] = {}
        self._refused: dict[str, Field] = {}
        self.fields = {field.key: field for field in self._fields_of(recipe, "", prefix)}
        # One option's value may be acceptable only once a later one has changed.
        for field in list(self._refused.values()):
            if not field.is_section:
                self._apply(field)

    def changes(self) -> dict[str, Any]:
        """What turns the written recipe into this one. While any field is refused, that raises."""
        for field in self._refused.values():
            raise UserError(field.refusal)
        return dict(self._changes)

    def refuses(self, keys: Sequence[str]) -> bool:
        """Whether one of these fields, or one under it, is refused."""
        return any(f"{refused}.".startswith(f"{key}.") for refused in self._refused for key in keys)

    def _fields_of(self, options: Options, path: str, prefix: str) -> Iterator[Field]:
        if isinstance(options, Stage) and options.based_on:
            # A preset is chosen for its own options, so it shares no edits with other stages, or with an older self.
            saved = {option: to_plain(own.default) for option, own in type(options).model_fields.items()}
            prefix += f"{options.name}-{fingerprint(saved)[:8]}."
        for option, declared in type(options).model_fields.items():
            if path + option == "train" and not self.recipe.model.follows_schedule:
                continue
            field = self._blank(option, declared.annotation, getattr(options, option))
            field.key, field.name = path + option, prefix + option
            field.title = declared.title or option.replace("_", " ").capitalize()
            field.about = descriptions(type(options))[option]
            if self._typed.get(field.name, field.text) != field.text:
                field.text, field.edited = self._typed[field.name], True
                self._apply(field)
            if field.is_section and not field.refusal:
                self._fill_section(field)
            yield field

    def _fill_section(self, section: Field) -> None:
        held: Any = self.recipe
        for part in section.key.split("."):
            held = by_name(held)[part] if isinstance(held, tuple) else getattr(held, part)
        if isinstance(held, Stage):
            section.about += " " + (inspect.getdoc(type(held)) or "").partition("\n")[0]
        parts = {".": held} if held else {}
        if isinstance(held, tuple):
            parts = {f".{name}.": one for name, one in by_name(held).items()}
        section.fields = [
            field
            for step, own in parts.items()
            for field in self._fields_of(own, section.key + step, section.name + step)
        ]

    def _apply(self, field: Field) -> None:
        try:
            changes = {field.key: field.read(field.text)}
            self.recipe = change(self.recipe, changes, self._registry)
        except Exception as error:  # A plugin's own check of a value may raise anything.
            field.refusal, self._refused[field.key] = explain(error), field
        else:
            self._changes |= changes
            self._refused.pop(field.key, None)
            field.refusal = ""

    def _blank(self, option: str, annotation: Any, value: Any) -> Field:
        """The control that suits an option, showing the value that it has."""
        kinds, plain = (annotation, *get_args(annotation)), to_plain(value)
        off = {OFF: None} if type(None) in kinds else {}
        if base := stage_base(annotation):
            names = {name: name for name in self._registry.named(base)}
            if not any(get_origin(kind) is tuple for kind in kinds):
                return _choice(value.name if value else OFF, names | off, is_section=True)
            held = by_name(value if isinstance(value, tuple) else [value] if value else [])
            own = {name: stage.settings(defaults=False) for name, stage in held.items()}
            ticks = [*(own | names)]
            return Field("ticks", ",".join(own), lambda text: [own.get(n, n) for n in listed(text)], ticks, True)
        groups = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Options)]
        if isinstance(value, dict) or (groups and isinstance(value, tuple | list)):
            return Field("prose", to_yaml(plain, one_line=True), lambda text: parse_value(text.strip()))
        if groups:
            control, start = "tick" if off else "none", self._starting_settings(groups[0])
            return Field(control, "true" * bool(value), lambda text: start if text else None, is_section=True)
        if annotation is bool:
            return Field("tick", "true" * value, bool)
        literals = {str(one): one for kind in kinds if get_origin(kind) is Literal for one in get_args(kind)}
        if isinstance(plain, list) and literals:
            return Field("ticks", ",".join(map(str, plain)), listed, [*(dict.fromkeys(map(str, plain)) | literals)])
        if isinstance(plain, list):
            return Field("text", ", ".join(map(str, plain)), listed)
        if literals:
            return _choice(OFF if value is None else str(value), literals | off)
        shown = "" if value is None else str(plain)
        control = "prose" if "\n" in shown or option.endswith("prompt") else "text"
        return Field(control, shown, lambda text: None if off and not text.strip() else text)

    def _starting_settings(self, group: type[Options]) -> dict[str, Any]:
        """A list of stages that must not be empty starts with all of them."""
        required = {key: stage_base(own.annotation) for key, own in group.model_fields.items() if own.is_required()}
        return {key: list(self._registry.named(base)) for key, base in required.items() if base}


def _choice(shown: str, values: Mapping[str, Any], *, is_section: bool = False) -> Field:
    return Field("choice", shown, lambda text: values.get(text, text), list(values), is_section)
