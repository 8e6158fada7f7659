"""Chooses the format that reads a path, and its options, and checks what it finds."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_origin

from ...storage.records import StoredCorpus
from ..data.corpus import Corpus, Problem
from ..data.twins import SAME_AS, find_twins
from ..recipes.registry import Registry
from ..recipes.settings import validate
from ..stages.kinds import CorpusFormat
from ..stages.transcripts import TranscriptReader
from ..support.errors import UserError, shortlist
from ..support.options import to_plain
from ..support.spreadsheets import squash
from ..support.text_encodings import ENCODINGS, is_older
from ..workspace import Workspace
from .label_checks import with_checked_labels

# Among the remembered options, it says that the format was named although another, or none, was recognised.
_INSISTED = "_format_named"


class NobodyImportedError(UserError):
    def __init__(self, path: Path, cause: str) -> None:
        reason = f" ({cause.rstrip('.')})" if cause else ""
        super().__init__(f"Nobody could be imported from {path}{reason}; check the files.")
        self.cause = cause


def reader_for(
    workspace: Workspace, path: Path, earlier: StoredCorpus | None, format_name: str | None, given: Mapping[str, Any]
) -> tuple[CorpusFormat, dict[str, Any]]:
    """The format, and what to remember: the options that are given, over those of the `earlier` import.

    An empty entry, such as a speaker with no role, is forgotten, and so is as found.
    """
    format_name, is_insisted_on = _format_for(workspace, path, earlier, format_name)
    accepted = workspace.registry.stage(CorpusFormat, format_name).model_fields
    kept = {key: value for key, value in ((earlier and earlier.options) or {}).items() if key in accepted}
    options = kept | dict(given)
    for key, entries in given.items():
        if isinstance(entries, dict) and key in accepted and get_origin(accepted[key].annotation) is dict:
            named = {str(name).casefold() for name in entries}
            others = {name: own for name, own in kept.get(key, {}).items() if name.casefold() not in named}
            options[key] = others | {name: own for name, own in entries.items() if own not in (None, "")}
    if kept.get("columns") and isinstance(fresh := given.get("columns", {}), dict):
        shown = choose_format(workspace, path, format_name, options | {"columns": {}}).preview(path)
        present, taken = set(map(squash, shown.columns if shown else kept["columns"])), {*fresh.values()} - {"ignore"}
        present -= set(map(squash, fresh))
        options["columns"] = {
            column: meaning
            for column, meaning in options["columns"].items()
            if column in fresh or (squash(column) in present and meaning not in taken)
        }
    options = to_plain(options)
    return choose_format(workspace, path, format_name, options), options | ({_INSISTED: True} if is_insisted_on else {})


def _format_for(workspace: Workspace, path: Path, earlier: StoredCorpus | None, named: str | None) -> tuple[str, bool]:
    """Its name, and whether that goes against what is recognised. A corpus keeps its format, until it gains labels."""
    if not named and earlier and earlier.path == str(path) and earlier.format in workspace.registry.named(CorpusFormat):
        has_labels = any(person.labels for person in workspace.corpora.people(earlier.id))
        if has_labels or _INSISTED in (earlier.options or {}) or not _recognised(workspace.registry, path):
            named = earlier.format
    if not named:
        return choose_format(workspace, path, None, {}).name, False
    return named, named != _recognised(workspace.registry, path)


def _recognised(registry: Registry, path: Path) -> str | None:
    known = registry.instruments.values(), _transcript_readers(registry)
    readers = (validate(kind, {}, registry).knowing(*known) for kind in registry.named(CorpusFormat).values())
    return next((reader.name for reader in readers if reader.recognises(path)), None)


def choose_format(workspace: Workspace, path: Path, name: str | None, options: Mapping[str, Any]) -> CorpusFormat:
    registry = workspace.registry
    formats, layouts = registry.named(CorpusFormat), _transcript_readers(registry)
    name = name or _recognised(registry, path)
    if not name:
        raise UserError(f"{path} is in none of the known formats ({', '.join(formats)}); check the path, or name one.")
    own = {key: value for key, value in options.items() if key != _INSISTED}
    chosen = validate(registry.stage(CorpusFormat, name), own, registry)
    return chosen.knowing(registry.instruments.values(), layouts)


def _transcript_readers(registry: Registry) -> list[TranscriptReader]:
    """A lab's own come first, since a built-in one would take any text for prose."""
    kinds = sorted(registry.named(TranscriptReader).values(), key=lambda kind: kind.__module__.startswith("ablatory."))
    return [validate(kind, {}, registry) for kind in kinds]


def existing(path: Path | str) -> Path:
    path = Path(path).expanduser().resolve()
    if not path.exists():
        raise UserError(f"There is no file or folder at {path}; check the path.")
    return path


def latest_import(workspace: Workspace, name: str) -> StoredCorpus | None:
    return next((corpus for corpus in workspace.corpora.latest() if corpus.name == name), None)


def checked(workspace: Workspace, corpus: Corpus, path: Path) -> Corpus:
    if not corpus.participants:
        causes = [problem.message for problem in corpus.problems if problem.message.endswith("left out.")]
        raise NobodyImportedError(path, causes[0] if causes else "")
    if repeated := [person for person, times in Counter(p.id for p in corpus.participants).items() if times > 1]:
        raise UserError(f"Participant {shortlist(repeated)} is in {path.name} more than once; keep one of each.")
    people, problems = with_checked_labels(corpus.participants, workspace.registry.instruments.values())
    problems = corpus.problems + problems
    for encoding, times in Counter(own for own in corpus.used.values() if own and is_older(own)).items():
        name = ENCODINGS.get(encoding, encoding)
        problems.append(Problem(None, f"Files in an older encoding ({times}) were read as {name}; check the accents."))
    for person in people:
        for audio in (recording.audio for recording in person.recordings if recording.audio):
            problems += [Problem(person.id, f"{audio.name} {repair}.") for repair in audio.repairs]
    for group in find_twins(people):
        for person in group:
            others = ", ".join(other for other in group if other != person)
            problems.append(Problem(person, f"{SAME_AS} {others}; they are kept in one fold."))
    problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.participant or "")
    return replace(corpus, participants=people, problems=problems)
