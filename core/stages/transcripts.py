"""The kind of stage that reads one layout of transcript."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import ClassVar

from ..data.corpus import Role
from .stage import Stage


@dataclass(frozen=True)
class Line:
    """Times are in seconds. `speaker` is the file's own name for them, or empty, and `role` is set if it states one.

    A line with a start and no end lasts until the next one starts.
    """

    start: float | None
    end: float | None
    speaker: str
    text: str
    role: Role | None = None


@dataclass(frozen=True)
class Transcript:
    """One file, as a reader is given it. `note` lists a problem, for whatever is left out, mended or doubtful.

    `owners` are the names of its recording and of its person, and `seconds` is the length of the audio, if any.
    `is_speaker` tells whether a name has a known role.
    """

    name: str
    read_bytes: Callable[[], bytes]
    read_text: Callable[[], str]
    note: Callable[[str], None]
    owners: tuple[str, ...] = ()
    seconds: float | None = None
    is_speaker: Callable[[str], bool] = lambda _: False

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        """Word, RTF and HTML give a line for each paragraph, and for each row of a table, with tabs between cells."""
        return self.read_text()


class TranscriptReader(Stage):
    kind = "transcript reader"

    # In lower case, with the dot.
    suffixes: ClassVar[tuple[str, ...]] = ()
    # A short file in this layout, with the first suffix, for `plugins check` to read whole and damaged.
    example: ClassVar[str | bytes] = ""

    def recognises(self, transcript: Transcript) -> bool:
        """Whether a file with one of the suffixes is in this layout. It matters where layouts share a suffix."""
        return True

    @abstractmethod
    def read(self, transcript: Transcript) -> Iterable[Line]:
        """The speech, without headers. Raise a UserError rather than guess whose words are whose."""
