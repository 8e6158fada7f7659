"""The files of a user's own study, and which of them make one recording."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from ....core import UserError, shortlist
from ..files import DOCUMENTS, MEDIA, File, walk
from ..roster import Roster
from ..tables.identifiers import id_key
from ..transcripts.roles import Cast
from .meetings import is_media, sort_out
from .meetings.names import TRACKS_FOLDER
from .paperwork import without_paperwork

_ABOUT_THE_FOLDER = re.compile(r"(?i)read_?me|licen[cs]e")
_KINDS = "audio|video|transcript|transcription|captions|subtitles|otter[_.]ai"
_KIND_OF_FILE = re.compile(rf"(?i)(?:[ _.-]+(?:{_KINDS})|{'|'.join(map(re.escape, MEDIA))})+$")
_LANGUAGE = re.compile(r"\.[a-z]{2}(?:-[A-Za-z]{2,4})?$")


@dataclass(frozen=True)
class Entry:
    person: str
    audio: Path | None = None
    transcripts: tuple[Path, ...] = ()
    text: str = ""
    image: Path | None = None
    # Each speaker's name, with a file of their own sound.
    tracks: tuple[tuple[str, Path], ...] = ()
    task: str | None = None
    features: tuple[tuple[str, float], ...] = ()

    def files(self) -> list[Path]:
        return [file for file in (self.audio, *self.transcripts, self.image, *(f for _, f in self.tracks)) if file]


class Finder:
    """Finds a file by its path from a folder, or by its bare name anywhere under it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for file in walk(self._folder):
            for name in {folded(file.name), id_key(folded(file.stem))}:
                files[name].append(file)
        return files

    def _is_meeting(self, named: PurePosixPath) -> bool:
        """A folder counts only where no recording has its name."""
        is_folder = named.name not in ("", "..") and (self._folder / str(named)).is_dir()
        return is_folder and not any(map(is_media, self._by_name.get(id_key(folded(named.name)), [])))

    def find(self, cell: str, suffixes: Sequence[str]) -> Path:
        named = PurePosixPath(cell.replace("\\", "/"))
        if len(named.name.encode()) > 255:
            raise UserError(f"'{cell[:40]}…' is not a file's name; words belong in the column text.")
        # Joined as text, since a drive letter would otherwise lose its slash.
        if (path := self._folder / str(named)).is_file() or (suffixes is MEDIA and self._is_meeting(named)):
            return path.resolve()
        found = [
            file
            for file in self._by_name.get(id_key(folded(named.name)), [])
            if folded(f"/{file.parent.as_posix()}").endswith(folded(f"/{named.parent}").removesuffix("/."))
            and (file.suffix.lower() in suffixes or folded(file.name) == folded(named.name))
        ]
        found = [file for file in found if folded(file.stem) == folded(named.name)] or found
        found = [file for file in found if file.suffix.lower() not in DOCUMENTS] or found
        if len(found) > 1:
            places = shortlist((str(file.relative_to(self._folder)) for file in found), 3)
            raise UserError(f"'{cell}' could be any of {places}; give its path.")
        if not found:
            raise UserError(f"There is no file '{cell}' under {self._folder}.")
        return found[0].resolve()


def folded(name: str) -> str:
    """macOS writes an accent in a file's name as a character of its own."""
    return unicodedata.normalize("NFC", name).casefold()


def study_files(folder: Path, cast: Cast) -> list[Path]:
    suffixes = (*MEDIA, *cast.readers.suffixes)
    return [f for f in walk(folder) if f.suffix.lower() in suffixes and not _ABOUT_THE_FOLDER.match(f.name)]


def entries_by_name(files: Sequence[Path], owner: Callable[[Path], str], cast: Cast, roster: Roster) -> list[Entry]:
    """A meeting's files are one recording, and so are a person's files of one stem."""
    found = sort_out(files, owner, partial(is_spoken, cast=cast))
    for file, reason in found.passed_over.items():
        roster.note(owner(file), f"{file.name} is not read. {reason}")
        roster.pass_over(file, reason)
    by_stem: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for file in found.others:
        by_stem[owner(file), stem_of(file, cast).casefold()].append(file)
    entries = [_entry(own.owner, own.files, own.tracks, cast, roster) for own in found.meetings]
    for (person, _), own in sorted(by_stem.items()):
        # The same name in several folders is several visits.
        visits = sorted({file.parent for file in own}) if len({file.name for file in own}) < len(own) else []
        for group in [[file for file in own if file.parent == visit] for visit in visits] or [own]:
            has_mix = any(is_media(file) and not _side_of(file, cast) for file in group)
            tracks = {file: _side_of(file, cast) for file in _best(group, MEDIA, cast, of_sides=True) if has_mix}
            entries.append(_entry(person, [file for file in group if file not in tracks], tracks, cast, roster))
    return [entry for entry in entries if entry.files()]


def with_companions(entry: Entry, cast: Cast, roster: Roster) -> list[Entry]:
    """A table may name a meeting's whole folder as the audio, or the one recording in it that has tracks beside it."""
    if entry.audio and entry.audio.is_dir():
        files = [
            file for file in study_files(entry.audio, cast) if is_media(file) or not (entry.transcripts or entry.text)
        ]
        files = without_paperwork(files, lambda _: entry.person, cast, roster)
        found = entries_by_name(files, lambda _: entry.person, cast, roster)
        if not found or (len(found) > 1 and (entry.transcripts or entry.text)):
            roster.note(
                entry.person,
                f"The folder {entry.audio.name} holds {len(found)} recordings; name one. The row is left out.",
            )
            return []
        return [
            replace(entry, audio=own.audio, transcripts=own.transcripts or entry.transcripts, tracks=own.tracks)
            for own in found
        ]
    if entry.audio and not entry.text and not entry.tracks and (entry.audio.parent / TRACKS_FOLDER).is_dir():
        near = [file for file in study_files(entry.audio.parent, cast) if is_media(file)]
        for meeting in sort_out(near, lambda _: "", lambda _: False).meetings:
            if entry.audio in meeting.files:
                return [replace(entry, tracks=_needed(meeting.tracks, entry.transcripts, cast, roster))]
    return [entry]


def stem_of(file: Path, cast: Cast) -> str:
    """`a_doctor`, `a_patient`, `a_transcript` and `a.wav.txt` are all of the stem `a`."""
    return cast.split_stem(_bare(file))[0]


def is_spoken(file: Path, cast: Cast) -> bool:
    return any(_holding(file, cast)[1:])


def _bare(file: Path) -> str:
    stem = _LANGUAGE.sub("", file.stem) if file.suffix.lower() in (".vtt", ".srt") else file.stem
    return _KIND_OF_FILE.sub("", stem) or file.stem


def _side_of(file: Path, cast: Cast) -> str:
    return cast.split_stem(_bare(file))[1].casefold()


def _entry(person: str, files: Sequence[Path], tracks: Mapping[Path, str], cast: Cast, roster: Roster) -> Entry:
    texts = _best(files, cast.readers.suffixes, cast)
    audio = [file for file in _best(files, MEDIA, cast) if cast.role(_side_of(file, cast)) != "interviewer"][:1]
    if unread := [file for file in files if file not in audio + texts]:
        names = shortlist(file.name for file in unread)
        roster.note(person, f"{names} is another copy or another speaker's audio, and is not read.")
        roster.unused |= dict.fromkeys(unread, "It is another copy of a recording, or another speaker's audio.")
    if not audio and len(tracks) == 1:
        return Entry(person, next(iter(tracks)), tuple(texts))
    needed = _needed(tracks, texts, cast, roster) if audio else tuple((name, file) for file, name in tracks.items())
    return Entry(person, audio[0] if audio else None, tuple(texts), tracks=needed)


def _needed(
    tracks: Mapping[Path, str], texts: Sequence[Path], cast: Cast, roster: Roster
) -> tuple[tuple[str, Path], ...]:
    if len(set(tracks.values())) < 2:
        roster.unused |= dict.fromkeys(tracks, "It is one speaker's track, and there is none of another's.")
    elif len(texts) > 1 or any(all(_holding(file, cast)[1:]) for file in texts):
        roster.unused |= dict.fromkeys(tracks, "It is one speaker's track, and the transcript says who speaks when.")
    else:
        return tuple((name, file) for file, name in tracks.items())
    return ()


def _best(files: Sequence[Path], suffixes: Sequence[str], cast: Cast, of_sides: bool = False) -> list[Path]:
    """The file for all speakers, or else each speaker's. Of several, it is that which holds most."""
    by_side: dict[str, list[Path]] = defaultdict(list)
    for file in (file for file in files if file.suffix.lower() in suffixes):
        by_side[_side_of(file, cast)].append(file)

    def worth(file: Path) -> tuple[Any, ...]:
        holds = () if is_media(file) else _holding(file, cast)
        # Zoom's transcript is better than its captions, and what Teams calls one among its videos has no sound.
        is_apt = ("transcript" in file.stem.casefold()) != is_media(file)
        return *holds, -suffixes.index(file.suffix.lower()), is_apt, -len(file.name)

    best = {side: max(own, key=worth) if own[1:] else own[0] for side, own in by_side.items()}
    return [best[""]] if "" in best and not of_sides else sorted(file for side, file in best.items() if side)


def _holding(transcript: Path, cast: Cast) -> tuple[bool, bool, bool]:
    """Whether it has words, speakers and times."""
    try:
        lines = cast.readers.lines(
            File.loose(transcript), lambda _: None, is_speaker=lambda name: bool(cast.role(name))
        )
    except UserError:
        return False, False, False
    has_speakers = len({line.speaker for line in lines}) > 1
    return any(line.text for line in lines), has_speakers, all(line.start is not None for line in lines)
