"""What an import would make of a path, found quickly and with nothing stored."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from ..data.corpus import Corpus, Participant, Problem, Recording, features_of, tasks_of
from ..data.languages import Languages
from ..data.limits import Refusal
from ..data.targets import label_names
from ..data.visits import count_people, count_visits, in_order
from ..stages.intake import Intake
from ..stages.kinds import CorpusFormat, Preview
from ..support.errors import UserError, shortlist
from ..support.spreadsheets import squash
from ..support.text_encodings import decode, is_older
from ..workspace import Workspace
from . import load_people
from .changes import Changes, changes_between, is_recoded
from .label_checks import HIDDEN_PROBLEM, quotes_label
from .readers import checked, choose_format, existing, latest_import, reader_for
from .swapping import with_earlier_swaps
from .withdrawal import without_the_withdrawn

_SAMPLES, _TURNS_OF_EACH, _MOST_SPEAKERS, _MOST_QUOTED_FILES = 3, 2, 30, 50


@dataclass(frozen=True)
class Contents:
    """What a corpus holds besides its labels. `language` names those that were stated or found, if any."""

    language: str = ""
    tasks: list[str] = field(default_factory=list)
    features: int = 0
    has_words: bool = False
    has_speakers: bool = False


@dataclass(frozen=True)
class Column:
    """`holds` sums up its cells in sorted order, so that it ties no value to a person."""

    name: str
    title: str
    meaning: str
    filled: int
    holds: str
    missing: list[str]
    doubtful: list[str]


@dataclass(frozen=True)
class Speaker:
    """`roles` counts the recordings in which they have each, and `given` is the one that the user chose."""

    name: str
    roles: dict[str, int]
    given: str


@dataclass(frozen=True)
class Opening:
    """Each speaker's first turns in one recording, as speaker, role and text."""

    participant: str
    guessed: bool
    turns: list[dict[str, str]]


@dataclass(frozen=True)
class TextFile:
    """`words` are a few that show whether an older encoding is the right one."""

    file: str
    encoding: str
    words: list[str]


@dataclass(frozen=True)
class Look:
    """`refusal` is why an import would stop. `unopened` recordings are counted, but have not been checked.

    `changes` are those to the corpus of this name, if there is one. `given_encodings` are by file name or pattern.
    """

    name: str
    path: str
    format: str
    participants: int | None = None
    visits: int | None = None
    recordings: int | None = None
    unopened: int = 0
    ids: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    contents: Contents = field(default_factory=Contents)
    columns: list[Column] = field(default_factory=list)
    speakers: list[Speaker] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    encodings: list[TextFile] = field(default_factory=list)
    unused: list[dict[str, str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    refusal: str | None = None
    changes: Changes | None = None
    given_encodings: dict[str, str] = field(default_factory=dict)


class _PackedError(Refusal):
    pass


class Glance(Intake):
    is_glance = True

    def keep(self, source: IO[bytes], suffix: str) -> Path:
        raise _PackedError("These files are packed, so only the import itself can look into them.")


def look(
    workspace: Workspace,
    path: Path | str,
    name: str,
    format_name: str | None,
    given: Mapping[str, Any],
    report: Callable[[str], None] | None,
) -> Look:
    path = existing(path)
    folder = path if path.is_dir() else path.parent
    earlier = latest_import(workspace, name)
    reader, options = reader_for(workspace, path, earlier, format_name, given)
    table = _table(workspace, reader, path, options)
    found = Look(name, str(path), reader.name, columns=_columns(table), encodings=_encodings(table.used, folder))
    found = replace(found, given_encodings=options.get("encodings", {}))
    try:
        read, traces = without_the_withdrawn(workspace, name, reader.within(Glance(report)).read(path), remember=False)
        read = traces.without_their_files(read) if traces else read
        unused = [{"file": _place(file, folder), "reason": read.unused[file]} for file in sorted(read.unused)]
        found = replace(found, encodings=_encodings(read.used, folder), unused=unused)
        corpus = checked(workspace, read, path)
    except _PackedError as error:
        return replace(found, problems=[Problem(None, str(error))])
    except UserError as error:
        return replace(found, refusal=str(error))
    if earlier:
        before = load_people(workspace, earlier.id)
        people, _, _ = with_earlier_swaps(name, corpus.participants, before, earlier.options or {})
        # Only the import itself mixes or unpacks the audio that the workspace keeps.
        made = {
            p.id for p in before for r in p.recordings if r.audio and workspace.folder in Path(r.audio.path).parents
        }
        unseen = made | {person for person, times in corpus.unopened.items() if times}
        corpus = replace(corpus, participants=people)
        found = replace(found, changes=changes_between(before, people, is_recoded(earlier, path, options), unseen))
    ids, unopened = [person.id for person in in_order(corpus.participants)], sum(corpus.unopened.values())
    return replace(
        found,
        participants=count_people(ids),
        visits=count_visits(ids),
        recordings=sum(person.recording_count for person in corpus.participants) + unopened,
        unopened=unopened,
        ids=ids,
        targets=label_names(person.labels for person in corpus.participants),
        contents=contents_of(corpus.participants),
        speakers=_speakers(corpus, options.get("speakers", {})),
        openings=_openings(corpus.participants),
        problems=[replace(one, message=HIDDEN_PROBLEM) if quotes_label(one) else one for one in corpus.problems],
    )


def contents_of(people: Sequence[Participant]) -> Contents:
    has_words = any(turn.text for person in people for turn in person.turns)
    recordings = (recording for person in people for recording in person.recordings)
    has_speakers = any(own.audio or own.speakers or "interviewer" in own.cast() for own in recordings)
    return Contents(str(Languages(people)), tasks_of(people), len(features_of(people)), has_words, has_speakers)


def _table(workspace: Workspace, reader: CorpusFormat, path: Path, options: Mapping[str, Any]) -> Preview:
    """Meanings that contradict each other are still shown, so that they can be corrected."""
    with suppress(UserError):
        return reader.preview(path) or Preview([], [], [])
    with suppress(UserError):
        if given := {squash(column): meaning for column, meaning in options.get("columns", {}).items()}:
            plain = choose_format(workspace, path, reader.name, {**options, "columns": {}}).preview(path)
            assert plain
            meanings = [given.get(squash(c), own) for c, own in zip(plain.columns, plain.meanings, strict=True)]
            return replace(plain, meanings=meanings)
    return Preview([], [], [])


def _columns(table: Preview) -> list[Column]:
    columns = []
    for at, (name, meaning) in enumerate(zip(table.columns, table.meanings, strict=True)):
        cells = [row[at] for row in table.rows if row[at]]
        codes = (table.missing.get(name, []), table.doubtful.get(name, []))
        columns.append(Column(name, table.titles.get(name, ""), meaning, len(cells), _summary(set(cells)), *codes))
    return columns


def _summary(cells: set[str]) -> str:
    with suppress(ValueError):
        if ordered := sorted(cells, key=lambda cell: float(cell.replace(",", "."))):
            return f"{ordered[0]} to {ordered[-1]}" if len(ordered) > 2 else " and ".join(ordered)
    is_long = any(len(cell) > 30 for cell in cells)
    return shortlist((cell if len(cell) <= 50 else f"{cell[:50]}…" for cell in sorted(cells)), 1 if is_long else 3)


def _speakers(corpus: Corpus, given: Mapping[str, str]) -> list[Speaker]:
    roles: dict[str, Counter[str]] = defaultdict(Counter, {name: Counter() for name in given})
    for recording in (own for person in corpus.participants for own in person.recordings if own.speakers):
        for name, turns in recording.cast().items():
            roles[name][turns[0].role] += 1
    names = sorted(filter(None, roles), key=lambda name: (name not in given, -roles[name].total()))
    return [Speaker(name, dict(roles[name]), given.get(name, "")) for name in names[:_MOST_SPEAKERS]]


def _openings(people: Sequence[Participant]) -> list[Opening]:
    """Of different people, and first those whose roles were guessed."""

    def doubt(recording: Recording) -> tuple[bool, bool]:
        return any(turn.text for turn in recording.turns), recording.roles == "guessed"

    best = [(person.id, max(person.recordings, key=doubt)) for person in people if person.recordings]
    openings = []
    for person, recording in sorted(best, key=lambda pair: doubt(pair[1]), reverse=True)[:_SAMPLES]:
        times, turns = Counter[str](), []
        for turn, name in zip(recording.turns, recording.speakers or [""] * len(recording.turns), strict=True):
            times[name or turn.role] += bool(turn.text)
            if turn.text and times[name or turn.role] <= _TURNS_OF_EACH:
                text = turn.text if len(turn.text) <= 200 else f"{turn.text[:200]}…"
                turns.append({"speaker": name, "role": turn.role, "text": text})
        openings += [Opening(person, recording.roles == "guessed", turns)] * bool(turns)
    return openings


def _encodings(used: Mapping[Path, str | None], folder: Path) -> list[TextFile]:
    """Those that were a guess come first."""
    texts = sorted((not is_older(own), file, own) for file, own in used.items() if own)
    return [
        TextFile(_place(file, folder), own, [] if is_sure or at >= _MOST_QUOTED_FILES else _telling_words(file, own))
        for at, (is_sure, file, own) in enumerate(texts)
    ]


def _telling_words(file: Path, encoding: str) -> list[str]:
    words = re.findall(r"[^\0-@\[-`{-\x7f]{1,20}", decode(file.read_bytes(), file.name, encoding).text[:1_000_000])
    return sorted({word for word in words if not word.isascii()})[:4]


def _place(file: Path, folder: Path) -> str:
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
