"""What the formats of published corpora share: finding a download's files, and reading its labels and clips."""

import filecmp
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ....core import Label, Recording, Refusal, Turn, UserError
from ..files import File, Note, is_archive, unpack, walk
from ..roster import REST_IS_KEPT, Roster, left_out
from ..tables.cells import plain
from ..tables.sheets import Row, is_missing, number
from ..transcripts.roles import fitted


@dataclass(frozen=True)
class Clip:
    """Speech that is known to be the participant's. Without `spans` it is one turn. With words it needs no audio."""

    person: str
    audio: File | None
    language: str | None = None
    text: File | None = None
    spans: tuple[tuple[float, float], ...] = ()
    task: str | None = None

    def files(self) -> list[Path]:
        return [self.audio.path] if self.audio else []

    def read(self, note: Note) -> Recording:
        text = " ".join(self.text.text().split()) if self.text else ""
        try:
            if not self.audio:
                raise UserError(f"The answer {self.task} has no audio.")
            audio = self.audio.audio()
            spoken = [Turn(start, end, "participant", text) for start, end in self.spans or [(0.0, audio.seconds)]]
            turns = fitted(spoken, audio, f"the turns of {self.audio.name}", note)
        except UserError as error:
            if isinstance(error, Refusal) or not text:
                raise
            note(f"{error} {REST_IS_KEPT}")
            audio, turns = None, (Turn(None, None, "participant", text),)
        return Recording(audio, turns, self.language, task=self.task)


def add_clips(clips: list[Clip], roster: Roster) -> list[Clip]:
    """Returns those that could be read."""
    outcomes = roster.read_each(clips, Clip.read)
    for outcome in outcomes:
        roster.add(*outcome)
    return [clip for clip, recording, _ in outcomes if recording]


def holds(path: Path, pattern: str) -> bool:
    """Whether a file's name matches, here or in the zip that `path` is."""
    if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if any(re.fullmatch(pattern, PurePosixPath(name).name) for name in archive.namelist()):
                return True
    return any(re.fullmatch(pattern, file.name) for file in walk(path))


def gather(path: Path, pattern: str, archives: str, roster: Roster) -> list[File]:
    """The files whose place ends in `pattern`, loose or in the archives whose names match. A loose copy wins."""

    def key(place: PurePosixPath) -> str:
        match = re.search(f"(?:^|/)({pattern})$", str(place), re.I)
        return match[1].lower() if match else ""

    def members(archive: Path) -> list[File]:
        try:
            return unpack(archive, lambda place: key(place) and key(place) not in found, roster.intake)
        except UserError as error:
            roster.note(None, left_out(error, "Its files are"))
            return []

    everything, found = list(walk(path)), {}
    for file in map(File.loose, everything):
        if name := key(file.place):
            check_same(found.setdefault(name, file).path, file.path)
    packed = [file for file in everything if is_archive(file) and (file == path or re.match(archives, file.name, re.I))]
    for files in roster.intake.each("Opening archives", members, packed):
        found = {key(file.place): file for file in files} | found
    return [found[name] for name in sorted(found)]


def check_same(first: Path, other: Path) -> None:
    """Of two files with one name, either may be read only if they are alike."""
    if first != other and not filecmp.cmp(first, other, shallow=False):
        raise Refusal(f"{first} and {other} are two versions of one file; keep one.")


def numeric(row: Row, source: str, *columns: str) -> int | float | None:
    if is_missing(cell := row.get(*columns)):
        return None
    if (value := number(cell)) is None:
        raise Refusal(f"Line {row.line} of {source} has '{cell}' as {columns[0]}; write a number, or leave it empty.")
    return value


def coded(row: Row, source: str, meanings: Mapping[str, Label], *columns: str) -> Label | None:
    if is_missing(cell := row.get(*columns)):
        return None
    if (key := plain(cell)) not in meanings:
        raise Refusal(f"Line {row.line} of {source} has '{cell}' as {columns[0]}; write one of {', '.join(meanings)}.")
    return meanings[key]
