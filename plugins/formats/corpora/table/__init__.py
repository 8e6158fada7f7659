"""A user's own study: one row for each recording."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from .....core import Corpus, Preview, UserError, WholeTable, person_of, shortlist, squash, visit_of
from ...files import MEDIA, PICTURES, File, is_litter
from ...roster import REST_IS_KEPT, Roster, left_out
from ...tables.codes import declared_for
from ...tables.columns import CONTENTS, ID_COLUMNS, REPEATABLE, SOURCES, standard_names
from ...tables.identifiers import id_key
from ...tables.labels import FEATURES, LabelTable
from ...tables.opening import PEOPLES_TABLES, PLAIN_TEXT, read_table
from ...tables.sheets import Cells, Sheet, is_missing, number
from ...tables.visits import visit_named_in
from ..entries import Entry, Finder, entries_by_name, folded, study_files
from ..paperwork import without_paperwork
from ..study import Study
from .measured import FEWEST_BESIDE_RECORDINGS, LABEL_TABLES, named_as_features, with_features, without_absent_files

_ONE_OR_VISITS = "keep one, or, if the rows are visits, add a column visit that names each (or say which column it is)"


class Table(Study):
    """A table of `participant`, any of `audio`, `text`, `transcript` and `image`, labels, `visit`, `task` and `split`.

    It may hold features in place of recordings.
    """

    name = "table"

    columns: dict[str, str] = {}  # noqa: RUF012
    """What a column stands for, where its name does not say: a standard name, a label's name, `feature` or `ignore`."""
    missing: dict[str, list[str]] = {}  # noqa: RUF012
    """The codes that mean 'missing' in a column, or under `*` in all. A column's other values then count as real."""
    lowest_answer: int | None = None
    """The number that the table gives a questionnaire's first answer, where that is not the questionnaire's own."""

    def recognises(self, path: Path) -> bool:
        if not path.is_file():
            return bool(tables_in(path))
        if path.suffix.lower() in PLAIN_TEXT:
            return _lists_people(path, ["text"])
        return path.suffix.lower() in (*PEOPLES_TABLES, ".xls", ".ods", ".numbers")

    def preview(self, path: Path) -> Preview:
        table = self._table(_the_table(path))
        sheet, standard, doubtful = table.sheet, standard_names(self.instruments), table.decode(lambda _: None)

        def shown(column: str, cell: str) -> str:
            return "" if table.meanings[column] in REPEATABLE and is_missing(cell) else cell

        return Preview(
            sheet.columns,
            [meaning if meaning in (*standard, "ignore") else "" for meaning in table.meanings.values()],
            [[shown(column, row.cells.get(column, "")) for column in sheet.columns] for row in sheet.rows],
            sheet.titles,
            {column: declared_for(column, meaning, self.missing) for column, meaning in table.meanings.items()},
            doubtful,
            dict(self._used),
        )

    def cells(self, path: Path, expected: Collection[str]) -> WholeTable:
        sheet = read_table(self.open(path), expected)
        rows = [{column: cell for column, cell in row.cells.items() if not is_missing(cell)} for row in sheet.rows]
        return WholeTable(sheet.columns, rows, [row.line for row in sheet.rows], number)

    def read(self, path: Path) -> Corpus:
        path, roster = _the_table(path), Roster(self.intake, remedy=_ONE_OR_VISITS)
        rows = (table := self._table(path)).read(roster)
        if any(name in row for row in rows for name in (*CONTENTS, FEATURES)):
            features = table.features(partial(roster.note, None))
            entries = self._named_entries(rows, features, Finder(path.parent), roster)
        else:
            entries = self._matched_entries(path, rows, roster, table.columns_of(*CONTENTS))
        self.add_entries(entries, roster)
        self.account_for(path.parent, roster, "No usable row of the table leads to it.")
        return roster.corpus()

    def _table(self, path: Path) -> LabelTable:
        sheet = self._sheet(path)
        # Some may be columns of a table that is still to be joined to this one.
        own = {column: meaning for column, meaning in self.columns.items() if sheet.column_named([column])}
        table = LabelTable(sheet, path.name, self.instruments, own, self.missing, self.lowest_answer)
        whose = _whose(path.parent, filter(None, sheet.cells(table.column_of("participant"))))
        files = [file for file in study_files(path.parent, self.cast) if file != path]
        table = without_absent_files(replace(table, has_files=any(map(whose, files))), path.parent)
        if table.columns_of(*CONTENTS) or not table.has_files:
            table = with_features(table, path, self._sheet, expects_files=bool(files))
        return table if own == self.columns else replace(table, given={**table.given, **self.columns})

    def _sheet(self, path: Path) -> Sheet:
        totals = [instrument.name for instrument in self.instruments]
        return read_table(self.open(path), (*ID_COLUMNS, *SOURCES, *totals, "split", "age", "sex", *self.columns))

    def _named_entries(
        self, rows: Sequence[Cells], features: Sequence[Mapping[str, float]], finder: Finder, roster: Roster
    ) -> list[Entry]:
        cast, entries, contents = self.cast, {}, (*CONTENTS, FEATURES)
        recorded = {row["participant"] for row in rows if row.keys() & contents}
        # A row may hold only labels, for a recording that is in another.
        for row in (row for row in rows if row.keys() & contents or row["participant"] not in recorded):
            try:
                measured = features[int(row[FEATURES])] if features else {}
                entry = _entry(row, measured, finder, cast.readers.suffixes, roster)
            except UserError as error:
                roster.note(row["participant"], left_out(error))
                continue
            # Each speaker's transcript may have a row of its own.
            stems = frozenset(path.with_stem(cast.split_stem(path.stem)[0]) for path in entry.transcripts)
            earlier = entries.setdefault(key := (replace(entry, transcripts=()), stems), entry)
            if added := tuple(path for path in entry.transcripts if path not in earlier.transcripts):
                entries[key] = replace(earlier, transcripts=earlier.transcripts + added)
            elif earlier is not entry:
                roster.note(entry.person, "A row is repeated, and is read once.")
        return list(entries.values())

    def _matched_entries(self, table: Path, rows: Sequence[Cells], roster: Roster, empty: Sequence[str]) -> list[Entry]:
        """With no column of files, a file is the person's whose ID is its name, starts its name, or is its folder."""
        people, typed = list(roster.labels), {row["participant"]: row.get("visit", "") for row in rows}
        whose = _whose(table.parent, map(person_of, people))
        visits: dict[str, dict[str, str]] = defaultdict(dict)
        for one in people:
            visits[person_of(one)][one] = visit_of(one) or ""

        def owner(file: Path) -> str:
            """Of several visits, it is the one whose name is in the rest of the file's path."""
            if len(own := visits[person := whose(file)]) < 2:
                return next(iter(own), "")
            parts = map(folded, file.relative_to(table.parent).with_suffix("").parts)
            start = rf"^0*{re.escape(id_key(folded(person)).lstrip('0'))}(?![^ _.-])"
            rest = [re.sub(start, "", part) for part in parts]
            return visit_named_in(rest, own) or visit_named_in(rest, {one: typed.get(one, "") for one in own})

        files = [file for file in study_files(table.parent, self.cast) if file != table]
        if not (owned := [file for file in files if owner(file)]):
            if empty:
                raise UserError(f"The column '{empty[0]}' of {table.name} is empty in every row; fill it in.")
            if named := next(filter(whose, files), None):
                raise UserError(
                    f"{named.name} is not named after one of its person's visits; put the visit in each file's name, "
                    "or add an audio, text or transcript column."
                )
            raise UserError(
                f"{table.name} has no audio, text or transcript column and no features, and no file beside it is named "
                "after a participant; add such a column, or say which column it is."
            )
        if strays := [file for file in files if not whose(file)]:
            roster.note(None, f"Named after nobody in the table, and so not read: {shortlist(f.name for f in strays)}.")
            roster.unused |= dict.fromkeys(strays, "It is named after nobody in the table.")
        for file in (file for file in files if whose(file) and not owner(file)):
            roster.note(whose(file), f"{file.name} names no single one of their visits, and is not read.")
            roster.unused[file] = "Its name gives no single one of its person's visits."
        return entries_by_name(without_paperwork(owned, owner, self.cast, roster), owner, self.cast, roster)


def _whose(folder: Path, people: Iterable[str]) -> Callable[[Path], str]:
    ids = {id_key(folded(person)): person for person in people}

    def whose(file: Path) -> str:
        starts = [file.stem[: mark.start()] for mark in re.finditer("[ _.-]", file.stem)]
        names = [file.stem, *reversed(starts), *reversed(file.relative_to(folder).parts[:-1])]
        return next((ids[name] for name in map(id_key, map(folded, names)) if name in ids), "")

    return whose


def tables_in(folder: Path) -> list[Path]:
    """Those with a usual name, or else those with a column of IDs, which are not transcripts."""
    files = [file for file in sorted(folder.iterdir()) if file.is_file() and not is_litter(file.name)]
    tables = [file for file in files if file.suffix.lower() in PEOPLES_TABLES]
    texts = [file for file in files if file.suffix.lower() in PLAIN_TEXT]
    return (
        [table for table in tables if table.stem.lower() in LABEL_TABLES]
        or [text for text in texts if text.stem.lower() in LABEL_TABLES and _lists_people(text)]
        or list(filter(_lists_people, tables))
        or list(filter(_lists_people, filter(_has_tabs, texts)))
    )


def _has_tabs(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\t" in file.read(1000)


def _lists_people(path: Path, also: Collection[str] = ()) -> bool:
    """`also` are columns that will do in place of IDs, in a table that names no speakers."""
    try:
        sheet = read_table(File.loose(path), (*ID_COLUMNS, *also))
    except UserError:
        return False
    columns = set(map(squash, sheet.columns))
    naming = {squash(name) for name in ID_COLUMNS if "speaker" not in name} | set(() if "speaker" in columns else also)
    is_timed = any(column.startswith("start") for column in columns)
    # Each line of a dialogue may have a speaker, such as 'Participant', and then a tab.
    is_talk = path.suffix.lower() in PLAIN_TEXT and len(columns) < 3 and any(len(c.split()) > 3 for c in sheet.columns)
    return (
        bool(sheet.program)
        or len(named_as_features(sheet.columns)) >= FEWEST_BESIDE_RECORDINGS
        or (bool(columns & naming) and len(columns) > 1 and not is_timed and not is_talk)
    )


def _the_table(path: Path) -> Path:
    tables = [path] if path.is_file() else tables_in(path)
    if len(tables) != 1:
        found = f"several tables ({shortlist(table.name for table in tables)})" if tables else "no table of people"
        raise UserError(f"{path} holds {found}; give the path of the table itself.")
    return tables[0]


def _entry(row: Cells, features: Mapping[str, float], finder: Finder, suffixes: Sequence[str], roster: Roster) -> Entry:
    named = {name: row[name] for name in ("audio", "transcript", "image") if not is_missing(row.get(name, ""))}
    if not named.keys() - {"image"} and "text" not in row and not features:
        raise UserError("A row has no audio, text or transcript, and no features.")
    parts = [part.strip() for part in re.split("[;|]", named.get("transcript", "")) if part.strip()]
    entry = Entry(
        row["participant"],
        transcripts=tuple(finder.find(part, suffixes) for part in parts),
        text=row.get("text", ""),
        image=finder.find(named["image"], PICTURES) if "image" in named else None,
        task=row.get("task"),
        features=tuple(features.items()),
    )
    try:
        return replace(entry, audio=finder.find(named["audio"], MEDIA)) if "audio" in named else entry
    except UserError as error:
        if not (entry.text or entry.transcripts or features):
            raise
        roster.note(entry.person, f"{error} {REST_IS_KEPT}")
        return entry
