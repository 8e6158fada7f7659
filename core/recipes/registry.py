"""Finds plugins, installed or in a workspace's folder, and lists what they register."""

import importlib.metadata
import io
import sys
import types
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, create_model

from ..data.instrument import Instrument
from ..stages.kinds import CorpusFormat, WholeTable
from ..stages.stage import Stage, code_version
from ..support.errors import UserError, explain, plain_errors, unknown
from ..support.yaml_text import parse_yaml
from .hookspecs import STAGE_HOOKS, Answers, answers_of

S = TypeVar("S", bound=Stage)


class Registry:
    """A faulty plugin is left out whole and named in `problems`, and everything else still works."""

    def __init__(self, plugin_folder: Path | None = None) -> None:
        self.stages: dict[tuple[str, str], type[Stage]] = {}
        self.origins: dict[tuple[str, str], str] = {}
        self.instruments: dict[str, Instrument] = {}
        self.recipes: dict[str, Path] = {}
        self.studies: dict[str, Path] = {}
        self.synthetic_corpora: dict[str, Path] = {}
        self.problems: list[str] = []
        self._failures: list[str] = []
        self.stamp = stamp_of(plugin_folder) if plugin_folder else {}
        points = importlib.metadata.entry_points(group="ablatory")
        # Built-ins go first, so that it is the outsider who is told that a name is taken.
        for point in sorted(points, key=lambda point: (not point.module.startswith("ablatory."), point.name)):
            with self._loading(origin := f"{point.dist.name} {point.dist.version}" if point.dist else point.name):
                self._take(origin, answers_of(point.load()))
        # Code goes before presets, which name its stages.
        for file in sorted(self.stamp, key=lambda file: (file.suffix != ".py", file)):
            with self._loading(file.name):
                self._take(file.name, self._answers_in(file))

    def named(self, base: type[S]) -> dict[str, type[S]]:
        """The stages that can stand where a `base` is wanted."""
        return {stage.name: stage for stage in self.stages.values() if issubclass(stage, base)}

    def stage(self, base: type[S], name: object) -> type[S]:
        choices = self.named(base)
        if not isinstance(name, str) or name not in choices:
            raise self.lacks(base.kind, name, choices)
        return choices[name]

    def instrument(self, name: str) -> Instrument:
        if name not in self.instruments:
            raise self.lacks("instrument", name, self.instruments)
        return self.instruments[name]

    def lacks(self, what: str, name: object, known: Collection[str]) -> UserError:
        """A plugin that failed never said what it holds, so the name may be in any of those."""
        if not self._failures:
            return unknown(what, name, known)
        return UserError(
            f"The {what} '{name}' is not among those that loaded; check the name, or mend the plugin that has it. "
            + " ".join(self._failures)
        )

    def open_table(self, path: Path, expected: Collection[str]) -> WholeTable:
        """Any table, by the first corpus format that can. Its header should have some `expected` columns."""
        if not path.is_file():
            raise UserError(f"There is no file at {path}; check the path.")
        formats = (kind.model_construct() for kind in self.named(CorpusFormat).values())
        if not (table := next(filter(None, (own.cells(path, expected) for own in formats)), None)):
            raise UserError(f"No installed corpus format can open {path.name}; save it as CSV.")
        return table

    def item_labels(self) -> list[str]:
        """The columns that hold people's answers to single items."""
        return [label for instrument in self.instruments.values() for label in instrument.item_labels]

    def _answers_in(self, file: Path) -> Answers:
        if file.suffix == ".py":
            return answers_of(_load_file(file))
        written = parse_yaml(file.read_bytes(), file.name)
        if file.name.endswith(".preset.yaml"):
            return self._preset(file.name.partition(".")[0], written)
        # A plugin's recipes and settings may lie in the same folder, and have none of an instrument's keys.
        is_instrument = not written or (isinstance(written, dict) and written.keys() & {"range", "measures", "answers"})
        return {"ablatory_instruments": [file]} if is_instrument else {}

    def _preset(self, name: str, preset: Any) -> Answers:
        """A stage of its own name, with the saved options as its defaults."""
        hook = {kind.kind: hook for hook, kind in STAGE_HOOKS.items()}[preset["kind"]]
        saved = STAGE_HOOKS[hook].model_validate(preset["stage"], context=self)
        base = type(saved)
        fields: dict[str, Any] = {
            key: (
                Annotated[field.annotation, *field.metadata, Field(title=field.title, description=field.description)],
                getattr(saved, key),
            )
            for key, field in base.model_fields.items()
        }
        about = f"{base.name}, with saved options."
        stage = create_model(base.__name__, __base__=base, __module__=base.__module__, __doc__=about, **fields)
        stage.name, stage.based_on = name, base.name
        return {hook: [stage]}

    @contextmanager
    def _loading(self, origin: str) -> Iterator[None]:
        """A stray script must not write into a command's answer, wait for someone to type, or end the program."""
        keyboard, sys.stdin = sys.stdin, io.StringIO()
        try:
            with redirect_stdout(io.StringIO()) as printed:
                yield
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not origin.endswith(".py"):
                raise
            cause = explain(error) if isinstance(error, Exception) else f"It ends the program, with {error!r}."
            self._failures.append(f"The plugin {origin} was left out. {cause}")
            self.problems.append(self._failures[-1])
        else:
            if printed.getvalue():
                self.problems.append(
                    f"The plugin {origin} prints as it is loaded; if it is a script, move it elsewhere."
                )
        finally:
            sys.stdin = keyboard

    def _take(self, origin: str, answers: Answers) -> None:
        stages = {}
        for hook, base in STAGE_HOOKS.items():
            for stage in answers.get(hook, ()):
                if not (isinstance(stage, type) and issubclass(stage, base) and hasattr(stage, "name")):
                    raise TypeError(f"{hook} must return subclasses of {base.__name__} that have a name")
                stages[base.kind, stage.name] = stage
                code_version(stage)  # It is remembered now, so that it is of the code that was loaded.
        instruments = {one.name: one for one in map(_read_instrument, answers.get("ablatory_instruments", ()))}
        additions: list[tuple[dict[Any, Any], dict[Any, Any]]] = [
            (self.stages, stages),
            (self.instruments, instruments),
            (self.origins, dict.fromkeys([*stages, *(("instrument", name) for name in instruments)], origin)),
            (self.recipes, {path.stem: path for path in answers.get("ablatory_recipes", ())}),
            (self.studies, {path.stem: path for path in answers.get("ablatory_studies", ())}),
            (self.synthetic_corpora, dict(answers.get("ablatory_synthetic_corpora", ()))),
        ]
        for known, added in additions:
            if taken := known.keys() & added.keys():
                raise ValueError(f"the name {min(taken)} is already taken")
        for known, added in additions:
            known.update(added)


def stamp_of(folder: Path) -> dict[Path, tuple[int, ...]]:
    """The folder's plugin files, each with numbers that change when it does."""
    stamp = {}
    for file in (*folder.glob("[!._]*.py"), *folder.glob("[!._]*.y*ml")):
        with suppress(FileNotFoundError):
            about = file.stat()
            stamp[file] = (about.st_mtime_ns, about.st_ctime_ns, about.st_size, about.st_ino)
    return stamp


def _read_instrument(file: Path) -> Instrument:
    written, name = parse_yaml(file.read_bytes(), file.name), file.name.partition(".")[0].lower()
    with plain_errors([]):
        return Instrument.model_validate({"name": name, **written} if isinstance(written, dict) else written)


def _load_file(file: Path) -> types.ModuleType:
    module = types.ModuleType(f"ablatory_workspace_plugin_{file.stem}")
    vars(module).update(__file__=str(file), __source__=(source := file.read_bytes()))
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    return module
