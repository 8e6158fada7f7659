"""Checksums that let the holder of a corpus see that it is the same one, and tell everyone else nothing.

A checksum of one label or one ID could be reversed by trying every value. So there is none: a person is known by their
recordings, and a column of labels has one checksum, which cannot be worked out without everybody's recordings.
"""

import hashlib
from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...storage.cache import fingerprint
from ..data.corpus import Label, Participant, pack_turns
from ..data.visits import by_person
from .manifest import Entry, Marks

# These stand among the columns for the official split, and for which visits are one person's and in what order.
SPLIT, VISITS = "(split)", "(visits)"
_MASK = 1 << 32
# The search for one changed label stops at this many checksums of a person's label, which take a few seconds.
_MOST_SEARCHED = 100_000_000
_MOST_STEPS = 100


def digest_of(path: Path) -> str:
    """Of a file's content, or of everything in a folder."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if not any(p[0] == "." for p in file.relative_to(path).parts))
        return fingerprint([(file.relative_to(path).as_posix(), digest_of(file)) for file in files if file.is_file()])
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@dataclass(frozen=True)
class Marked:
    person: Participant
    salt: str
    course: str | None = None

    @cached_property
    def _content(self) -> dict[str, list[object]]:
        own = self.person.recordings
        files = [path for one in own for path in (one.image, *sorted(one.precomputed.values())) if path]
        features = [fingerprint(sorted(one.features.items())) for one in own if one.features]
        return {
            "text": [(pack_turns(one.turns), one.language) for one in own if one.turns],
            "audio": [one.audio.digest for one in own if one.audio],
            "files": [*(digest_of(Path(path)) if Path(path).is_file() else "missing" for path in files), *features],
        }

    @cached_property
    def marks(self) -> Marks:
        parts = self._content.items()
        return Marks(**{part: fingerprint(self.salt, part, own)[:12] if own else "" for part, own in parts})

    @cached_property
    def secret(self) -> str:
        """It is never written down, and does not follow from the marks."""
        return fingerprint(self.salt, "secret", self._content)

    def value(self, column: str) -> Label | None:
        return {SPLIT: self.person.split, VISITS: self.course}.get(column, self.person.labels.get(column))

    def leaf(self, value: Label | None) -> bytes:
        plain = float(value) if isinstance(value, int) and not isinstance(value, bool) else value
        return hashlib.sha256(f"{self.secret} {plain!r}".encode()).digest()[:16]


def marked(people: Sequence[Participant], salt: str) -> list[Marked]:
    everyone = []
    for visits in by_person(people).values():
        own = [Marked(visit, salt) for visit in visits]
        course = [one.secret for one in own]
        everyone += [replace(one, course=fingerprint(course, n)) for n, one in enumerate(own)] if own[1:] else own
    return everyone


def in_order(people: Iterable[Marked], columns: Collection[str]) -> list[Marked]:
    """An order that owes nothing to the IDs, except among people who are alike in all that was used."""

    def key(one: Marked) -> tuple[list[str], list[bytes], str]:
        return ([*dict(one.marks).values()], [one.leaf(one.value(name)) for name in sorted(columns)], one.person.id)

    return sorted(people, key=key)


def column_checksum(people: Iterable[Marked], column: str) -> str:
    return _root(sorted(one.leaf(one.value(column)) for one in people))


def odd_one_out(people: Sequence[Marked], column: str, checksum: str) -> list[str]:
    """Who has another label than the checksum was made from, if only one has. People who are alike are all named."""
    leaves, values = sorted(one.leaf(one.value(column)) for one in people), _plausible(people, column)
    for one in people if len(people) ** 2 * len(values) <= _MOST_SEARCHED else ():
        own = one.leaf(one.value(column))
        others = leaves[: (place := bisect_left(leaves, own))] + leaves[place + 1 :]
        for value in values:
            insort(tried := others.copy(), one.leaf(value))
            if _root(tried) == checksum:
                return [other.person.id for other in people if other.leaf(other.value(column)) == own]
    return []


def entries_of(corpora: Sequence[Sequence[Marked]]) -> list[Entry]:
    """The order of the IDs decides the order of training and of resampling. It may follow labels, so it is masked."""
    people = [(number, one) for number, corpus in enumerate(corpora) for one in corpus]
    ranks = {person: rank for rank, person in enumerate(sorted({one.person.id for _, one in people}))}
    masks = _masks([one for _, one in people])
    return [
        Entry.model_validate({"marks": one.marks, "corpus": number, "order": (ranks[one.person.id] + mask) % _MASK})
        for (number, one), mask in zip(people, masks, strict=True)
    ]


def ranks_of(entries: Sequence[Entry], people: Sequence[Marked]) -> list[int]:
    """Each entry's place among the author's IDs. It takes everyone's recordings, unchanged."""
    return [(entry.order - mask) % _MASK for entry, mask in zip(entries, _masks(people), strict=True)]


def _masks(people: Sequence[Marked]) -> list[int]:
    key = fingerprint(sorted(one.secret for one in people))
    return [int(fingerprint(key, place), 16) % _MASK for place in range(len(people))]


def _root(leaves: Sequence[bytes]) -> str:
    return hashlib.sha256(b"".join(leaves)).hexdigest()[:32]


def _plausible(people: Sequence[Marked], column: str) -> set[Label | None]:
    """What anyone else has, no label at all, and for a scale of whole numbers those in and around its range."""
    values = {one.value(column) for one in people} | {None}
    whole = [int(own) for own in values if isinstance(own, int | float) and not isinstance(own, bool) and own % 1 == 0]
    if len(whole) == len(values) - 1 > 0 and (span := max(whole) - min(whole)) <= _MOST_STEPS:
        values |= set(range(min(whole) - span // 2 - 1, max(whole) + span // 2 + 2))
    return values
