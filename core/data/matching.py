"""Finds each person's rows in a table that another tool wrote, however it spelled their ID."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from ..support.dates import iso_dates
from ..support.errors import UserError, shortlist, unknown
from ..support.spreadsheets import squash
from .corpus import Participant
from .visits import person_of, visit_of

# Each in the order of preference.
_PEOPLE = "participant participant_id subject subject_id patient patient_id person person_id speaker_id id record_id"
_FILES = "speaker file filename file_name audio path recording name"
_VISITS = "visit visit_id visit_name visit_number redcap_event_name timepoint wave session week month visit_date date"
# Under this name, `Recording.precomputed` gives a table of a new person's features.
GIVEN_FEATURES = "given features"
NAMING_COLUMNS = tuple(f"{_PEOPLE} {_FILES} {_VISITS}".split())


def column_named(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column with the first of these names, whatever its case and punctuation."""
    by_key = {squash(column): column for column in columns}
    return next((by_key[key] for key in map(squash, names) if key in by_key), None)


class RowIndex:
    """A row names a person by their ID, or by one of their audio files. `rows` are known by their positions."""

    def __init__(
        self, source: str, columns: Sequence[str], rows: Sequence[Mapping[str, str]], ids: str = "", visits: str = ""
    ) -> None:
        """`source` is what messages call the table. `ids` and `visits` name its columns, where their names do not."""
        for given in filter(None, (ids, visits)):
            if not column_named(columns, [given]):
                raise unknown("column", given, columns)
        if not (id_column := column_named(columns, [ids] if ids else f"{_PEOPLE} {_FILES}".split())):
            raise UserError(f"None of the columns of {source} ({shortlist(columns)}) is named participant; rename one.")
        self.source, self.id_column, self._count = source, id_column, len(rows)
        self.visit_column = column_named(columns, [visits] if visits else _VISITS.split())
        spellings = defaultdict(list)
        for position, row in enumerate(rows):
            spellings[row.get(id_column, ""), row.get(self.visit_column or "", "")].append(position)
        self._as_typed = {day: cell for cell, day in iso_dates({visit for _, visit in spellings if visit}).items()}
        self.has_repeats = len(spellings) < len(rows)
        self._by_id: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._by_file: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for (name, visit), positions in spellings.items():
            self._by_id[id_key(person_of(name))][id_key(visit_of(name) or visit)] += positions
            path = _path(name)
            self._by_file[id_key(path.stem if re.fullmatch(r"\.[a-z]\w{1,3}", path.suffix) else path.name)][
                path.parent.name
            ] += positions

    def rows_of(self, person: Participant) -> list[int]:
        """Rows that name no visit are those of all the person's visits."""
        visit, own = visit_of(person.id), id_key(person_of(person.id))
        named = self._by_id.get(own, {})
        if visit and any(named):
            return named.get(id_key(self._as_typed.get(visit, visit)), [])
        if named:
            return sorted(at for positions in named.values() for at in positions)
        found = set()
        for audio in (recording.audio for recording in person.recordings if recording.audio):
            path = _path(audio.member or audio.path)
            folders = self._by_file.get(id_key(path.stem), {})
            # Files with one name are told apart by their folders.
            found.update(*folders.values() if len(folders) == 1 else [folders.get(path.parent.name, [])])
        return sorted(found or {at for positions in self._by_file.get(own, {}).values() for at in positions})

    def match(self, people: Sequence[Participant]) -> dict[str, list[int]]:
        """The rows of everyone who has any."""
        matched, owners = {person.id: rows for person in people if (rows := self.rows_of(person))}, {}
        if not matched:
            raise UserError(
                f"Nothing in the column '{self.id_column}' of {self.source} names anyone in the corpus, whose IDs are "
                f"{shortlist([person.id for person in people], 3)}; check the file, and any column of visits."
            )
        for person, rows in matched.items():
            if (other := owners.setdefault(rows[0], person_of(person))) != person_of(person):
                raise UserError(f"A row of {self.source} fits both {other} and {person}; add a column participant.")
        return matched

    def strays(self, matched: Mapping[str, Sequence[int]], lines: Sequence[int]) -> list[str]:
        """A sentence on the rows that are nobody's. It gives no ID, since that may be a deleted person's."""
        left = sorted(set(range(self._count)).difference(*matched.values()))
        listed = shortlist([str(lines[at]) for at in left], 5)
        return [f"These lines of {self.source} name nobody in the corpus, and are not used: {listed}."] * bool(left)


def id_key(name: str) -> str:
    """openSMILE quotes a name, and spreadsheets turn 007 into 7 or 7.0, and give a date a time."""
    key = name.strip("' ").casefold().removesuffix(" 00:00:00")
    return str(int(key.partition(".")[0])) if re.fullmatch(r"\d{1,40}(\.0+)?", key) else key


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.strip("' ").replace("\\", "/").casefold())
