"""Collects what several files say about each person."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar, cast

from ...core import (
    Corpus,
    Intake,
    Label,
    Participant,
    Problem,
    Recording,
    Refusal,
    Split,
    UserError,
    show_label,
    visit_of,
    words_in,
)
from .files import MEDIA, PICTURES, Note, is_archive

# Costs are in bytes of sound to be hashed. Text is much slower to read.
_MOST_COST, _COST_OF_A_FILE, _COST_OF_TEXT = 300_000_000, 200_000, 100
_FEWEST_OPENED, _MOST_WORDS_QUOTED = 3, 3
REST_IS_KEPT = "The rest is kept, and only runs that need audio go without it."
# It gives no names, since a file's name may outlive its person's deletion.
_PASSED_OVER = Problem(None, "Some files were not used; a look before importing lists each, with the reason.")


class Source(Protocol):
    """The files of one recording."""

    @property
    def person(self) -> str: ...
    def files(self) -> list[Path]: ...


S = TypeVar("S", bound=Source)
# What came of reading a source, with the notes on it. Where nothing did, the one note says why.
Outcome = tuple[S, Recording | None, list[str]]


def attempt(source: S, read: Callable[[S, Note], Recording], what: str = "The recording is") -> Outcome[S]:
    notes: list[str] = []
    try:
        return source, read(source, notes.append), notes
    except UserError as error:
        return source, None, [left_out(error, what)]


def left_out(error: UserError, what: str = "The recording is") -> str:
    """A refusal stops the import, and so is raised again."""
    if isinstance(error, Refusal):
        raise error
    return f"{error} {what} left out."


class Roster:
    """Two values for one label stop the import, except for those in `lenient`, where the first stands."""

    def __init__(self, intake: Intake, lenient: Collection[str] = (), remedy: str = "keep one") -> None:
        self.intake = intake
        self.labels: dict[str, dict[str, Label]] = defaultdict(dict)
        self.recordings: dict[str, list[Recording]] = defaultdict(list)
        self.problems: list[Problem] = []
        self.used: dict[Path, str | None] = {}
        self.unused: dict[Path, str] = {}
        self.unopened: Counter[str] = Counter()
        self.places: dict[str, int] = {}
        self._lenient, self._remedy = lenient, remedy

    def label(self, person: str, labels: Mapping[str, Label | None]) -> None:
        """The split counts as a label here. None is unknown."""
        known = self.labels[person]
        for name, value in labels.items():
            if value is not None and known.setdefault(name, value) != value:
                # A long value may be something that the person said.
                shown = [show_label(known[name]), show_label(value)]
                is_quotable = all(len(words_in(one)) <= _MOST_WORDS_QUOTED for one in shown)
                both = f"{name} ({' and '.join(shown)})" if is_quotable else name
                if name not in self._lenient:
                    remedy = "keep one, or give each visit a name of its own" if visit_of(person) else self._remedy
                    raise Refusal(f"Participant {person} has more than one {both}; {remedy}.")
                self.note(person, f"The files give more than one {both}; the first is kept.")

    def note(self, person: str | None, message: str) -> None:
        self.problems.append(Problem(person, message))

    def pass_over(self, file: Path, reason: str) -> None:
        """`reason` is a sentence, such as "It is the meeting's chat log"."""
        self.unused[file] = reason
        self.problems.append(_PASSED_OVER)

    def read_each(
        self, sources: Sequence[S], read: Callable[[S, Note], Recording], what: str = "The recording is"
    ) -> list[Outcome[S]]:
        """A glance reads some, and only counts the others."""
        if self.intake.is_glance:
            chosen = _within_reach([{*source.files()} for source in sources])
            self.unopened.update(source.person for at, source in enumerate(sources) if at not in chosen)
            sources = [source for at, source in enumerate(sources) if at in chosen]
        return self.intake.each("Reading recordings", lambda source: attempt(source, read, what), sources)

    def add(self, source: Source, recording: Recording | None, notes: Sequence[str]) -> None:
        self.problems += [Problem(source.person, message) for message in notes]
        if recording:
            self.recordings[source.person].append(recording)

    def corpus(self) -> Corpus:
        people, explained = [], {problem.participant for problem in self.problems}
        for person in sorted(self.labels.keys() | self.recordings.keys() | self.unopened.keys()):
            labels = dict(self.labels[person])
            split = cast(Split | None, labels.pop("split", None))
            if (recordings := self.recordings[person]) or person in self.unopened:
                people.append(Participant(person, tuple(recordings), labels, split, self.places.get(person, 0)))
            elif person not in explained:
                self.note(person, "Has labels but no recording, and is left out.")
        return Corpus(people, self.problems, self.used, self.unused, self.unopened)


def _within_reach(recordings: Sequence[set[Path]]) -> set[int]:
    """The places of those that a glance opens. They lie all over the corpus, and are the same each time."""
    sharers, chosen, cost = Counter(file for files in recordings for file in files), set(), 0.0
    for at in sorted(range(len(recordings)), key=lambda at: at * 0.618034 % 1):
        if not recordings[at] or cost < _MOST_COST or len(chosen) < _FEWEST_OPENED:
            chosen.add(at)
            cost += sum(_cost(file) / sharers[file] for file in recordings[at])
    return chosen


def _cost(file: Path) -> int:
    is_text = file.suffix.lower() not in (*MEDIA, *PICTURES) and not is_archive(file)
    return _COST_OF_A_FILE + (file.stat().st_size if file.is_file() else 0) * (_COST_OF_TEXT if is_text else 1)
