"""Tells whether a speaker's name, a file or a remembered option belongs to people who withdraw, and to nobody else."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..data import limits
from ..data.corpus import Corpus, Participant
from ..data.matching import id_key
from ..data.visits import person_of
from ..support.errors import UserError
from ..support.text_encodings import decode

# Shorter words and IDs turn up by chance.
_TELLING_NAME, _TELLING_TURN = 3, 20


class Traces:
    def __init__(self, ids: Collection[str], theirs: Sequence[Participant], others: Sequence[Participant]) -> None:
        self._other_ids = {_words(person_of(person.id)) for person in others}
        self._ids = set(map(_words, ids))
        self._other_names = _names(others)
        self._names = _names(theirs) - self._other_names
        self._other_turns = _longest_turns(others)
        self._turns = _longest_turns(theirs) - self._other_turns

    def fits(self, name: str) -> bool:
        """Of two IDs in a name such as 3_2.txt, the first says whose it is."""
        words = _words(name)
        if not words.strip() or any(words in other for other in self._other_names):
            return False
        found = sorted((words.find(one), -len(one), one) for one in self._ids | self._other_ids if one in words)
        if found and found[0][2] in self._ids - self._other_ids:
            return True
        telling = (own for own in self._names | (self._ids - self._other_ids) if len(own.strip()) >= _TELLING_NAME)
        return any(own in words for own in telling) or any(words in own for own in self._names)

    def fits_file(self, file: Path, folder: Path, encoding: str | None) -> bool:
        """By its place in `folder`, or, if it is text in this `encoding`, by holding their words and nobody else's."""
        if self.fits(str(file.relative_to(folder)) if file.is_relative_to(folder) else file.name):
            return True
        with suppress(OSError, UserError):
            if encoding and self._turns and file.stat().st_size <= limits.TEXT_BYTES:
                text = _words(decode(file.read_bytes(), file.name, encoding).text)
                return any(own in text for own in self._turns) and not any(own in text for own in self._other_turns)
        return False

    def without_their_files(self, corpus: Corpus) -> Corpus:
        """A look before importing lists the files by name."""
        files = [*corpus.used, *corpus.unused]
        folder = Path(os.path.commonpath([f.parent for f in files]) if len({f.anchor for f in files}) == 1 else "")
        theirs = {file for file in files if self.fits_file(file, folder, corpus.used.get(file))}
        used = {file: encoding for file, encoding in corpus.used.items() if file not in theirs}
        return replace(corpus, used=used, unused={f: why for f, why in corpus.unused.items() if f not in theirs})

    def without_theirs(self, options: Mapping[str, Any], path: Path) -> dict[str, Any]:
        """The options of an import from `path`, less the entries for their speakers and their files."""
        folder, kept = path if path.is_dir() else path.parent, dict(options)
        if speakers := options.get("speakers"):
            kept["speakers"] = {name: role for name, role in speakers.items() if not self.fits(name)}
        if encodings := options.get("encodings"):
            kept["encodings"] = {n: own for n, own in encodings.items() if not self.fits_file(folder / n, folder, own)}
        return kept


def _words(text: str) -> str:
    """With a space on both sides of each, so that `in` finds only whole words."""
    words = re.findall(r"[^\W_]+", text)
    return f" {' '.join(map(id_key, words))} "


def _names(people: Sequence[Participant]) -> set[str]:
    recordings = [recording for person in people for recording in person.recordings]
    files = (Path(own.audio.name).stem for own in recordings if own.audio)
    return {_words(name) for name in {*files, *(name for own in recordings for name in own.speakers)}} - {_words("")}


def _longest_turns(people: Sequence[Participant]) -> set[str]:
    turns = (own.turns for person in people for own in person.recordings)
    longest = (max((turn.text for turn in own if turn.role == "participant"), key=len, default="") for own in turns)
    return {_words(text) for text in longest if len(text) >= _TELLING_TURN}
