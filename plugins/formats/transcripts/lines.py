"""Chooses the reader for a transcript, and checks the lines that it gives."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TypeVar

from ....core import Line, Transcript, TranscriptReader, UserError, limits
from ..files import TRANSCRIPTS, File, Note
from .documents import text_in
from .interruptions import with_interruptions_apart
from .names import MOST_SPEAKERS
from .readers import READERS
from .times import completed

# What Whisper's programs and transcription services put where they heard no words.
_NO_WORDS = re.compile(
    r"\[(?:BLANK_AUDIO|SPEAKER_TURN|_\w{1,12})\]|\[(?i:inaudible|crosstalk) [\d:]{4,8}\]|\x00|"
    r"\[\d\d:\d\d:\d\d\]|(?i:\(\d+ (?:se[ck]|min)\w+ pause\))"
)
_SILENCE = re.compile(r"(?i)\[BLANK_AUDIO\]|\((?:\.+|pause [\d.]+|\d+ \w+ pause)\)")
_HALF_CHARACTERS = re.compile("[\ud800-\udfff]+")
_LONGEST_NAME = 200

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Readers:
    """In the order in which they are asked."""

    readers: Sequence[TranscriptReader] = field(default_factory=lambda: [reader() for reader in READERS])

    @property
    def suffixes(self) -> tuple[str, ...]:
        """Of several files for one recording, the earliest suffix is preferred. A lab's own come first."""
        own = dict.fromkeys(suffix for reader in self.readers for suffix in reader.suffixes)
        return tuple(sorted(own, key=lambda suffix: TRANSCRIPTS.index(suffix) if suffix in TRANSCRIPTS else -1))

    def recognise(self, file: File) -> bool:
        """False for a file that only has a transcript's suffix, such as a recorder's settings in JSON."""
        try:
            return bool(self._reader_of(_opened(file, lambda _: None)))
        except UserError:
            # Reading it gives the cause.
            return True

    def lines(
        self,
        file: File,
        note: Note,
        owners: tuple[str, ...] = (),
        seconds: float | None = None,
        is_speaker: Callable[[str], bool] = lambda _: False,
    ) -> list[Line]:
        transcript = replace(_opened(file, cache(note)), owners=owners, seconds=seconds, is_speaker=cache(is_speaker))
        if not file.read().strip():
            raise UserError(f"{file.name} is empty; check the file.")
        if not (reader := self._reader_of(transcript)):
            if transcript.suffix in self.suffixes:
                raise UserError(f"{file.name} has no speech, or is in no known layout; export it as SRT, VTT or CSV.")
            raise UserError(f"{file.name} is not a known kind of transcript ({', '.join(self.suffixes)}).")
        lines = _asked(reader, transcript, lambda: [*_tidied(reader.read(transcript))])
        lines = with_interruptions_apart(lines, transcript)
        limits.check_rows(file.name, len(lines))
        if not lines:
            raise UserError(f"{file.name} holds no turns.")
        if len({line.speaker for line in lines}) > MOST_SPEAKERS:
            raise UserError(f"{file.name} seems to have over {MOST_SPEAKERS} speakers; check that it is one interview.")
        return completed(lines, transcript)

    def _reader_of(self, transcript: Transcript) -> TranscriptReader | None:
        able = (reader for reader in self.readers if transcript.suffix in reader.suffixes)
        return next((own for own in able if _asked(own, transcript, partial(own.recognises, transcript))), None)


def _opened(file: File, note: Note) -> Transcript:
    return Transcript(file.name, file.read, partial(text_in, file), note)


def _asked(reader: TranscriptReader, transcript: Transcript, question: Callable[[], Answer]) -> Answer:
    """A fault in a lab's reader costs one recording, and is listed under the reader's name."""
    try:
        return question()
    except (UserError, MemoryError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        raise UserError(f"The reader {reader.name} failed on {transcript.name} ({cause}); check both.") from error


def _tidied(lines: Iterable[Line]) -> Iterator[Line]:
    for line in lines:
        start, end = (None if time is None else float(time) for time in (line.start, line.end))
        if not _SILENCE.fullmatch(line.text.strip()):
            yield Line(start, end, _tidy(line.speaker[:_LONGEST_NAME]), _tidy(line.text), line.role)


def _tidy(text: str) -> str:
    # JSON and RTF write an emoji as two halves, and half of one cannot be stored.
    text = _HALF_CHARACTERS.sub(lambda own: own[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace"), text)
    return " ".join(_NO_WORDS.sub(" ", text).split())
