"""Reads everyone's labels from a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import isfinite

from ....core import Instrument, Label, Refusal, UserError, person_of, shortlist, squash, visit_id
from ..files import Note
from ..roster import Roster
from . import redcap
from .cells import answer_numbers, numbers_in, values_of
from .codes import Missing, ask_about, decode_cells, doubtful_codes
from .columns import CONTENTS, REPEATABLE, keyed, meanings_of, one_for_each_task, standard_names, task_name
from .identifiers import check_ids, invent_ids, is_personal, no_id_column, possible_ids, spread_over_records
from .sentences import is_free_text
from .sheets import Cells, Sheet, is_missing, number
from .visits import anyone_returns, number_occasions, place_visits, share_labels, visit_names

# Among this many answers, someone has given the lowest.
_ENOUGH_ANSWERS = 40
# A row that has features holds its position in the sheet under this key.
FEATURES = "feature"


@dataclass
class LabelTable:
    """A sheet, with what the user has said about it."""

    sheet: Sheet
    source: str
    instruments: Sequence[Instrument]
    given: Mapping[str, str]
    missing: Missing
    lowest_answer: int | None
    has_files: bool = False

    def __post_init__(self) -> None:
        self.told, standard = set(map(squash, self.given)), standard_names(self.instruments)
        named = meanings_of(self.sheet, self.given, self.instruments, has_files=self.has_files)
        self._guessed = {column: meaning for column, meaning in named.items() if squash(column) not in self.told}
        # The columns about which neither their name nor the user has said anything.
        self.unexplained = [column for column, own in self._guessed.items() if own not in (*standard, "ignore")]
        self._personal = [column for column in self.unexplained if is_personal(self.sheet, column)]
        self.meanings = named | dict.fromkeys(self._personal, "ignore")

    def columns_of(self, *meanings: str) -> list[str]:
        return [column for column, meaning in self.meanings.items() if meaning in meanings]

    def column_of(self, meaning: str) -> str:
        return next(iter(self.columns_of(meaning)), "")

    def decode(self, note: Note) -> dict[str, list[str]]:
        """Takes the codes out of the sheet, and returns those that are still to be explained."""
        decode_cells(self.sheet, self.meanings, self.missing, self.instruments, note)
        return doubtful_codes(self.sheet, self.meanings, self.missing, self.instruments)

    def features(self, note: Note) -> list[dict[str, float]]:
        """Those of each row of the sheet, by their columns' names. The table must have been read."""
        columns = numbers_in(self.sheet, self.columns_of(FEATURES), self.source, note)
        rows = zip(*(own.tolist() for own in columns.values()), strict=True)
        return [{name: value for name, value in zip(columns, row, strict=True) if isfinite(value)} for row in rows]

    def read(self, roster: Roster) -> list[Cells]:
        """Adds everyone's labels to the roster, and returns the rows. A visit's row gets that visit's ID."""
        note = partial(roster.note, None)
        self._explain(note)
        doubtful = self.decode(note)
        rows = self._rows(note)
        if doubtful:
            raise ask_about(doubtful)
        check_ids([row["participant"] for row in rows])
        names = [name for name in self.meanings.values() if name not in ("participant", *REPEATABLE)]
        people = [f"{row['participant']} {row.get('visit')}" for row in rows]
        # Where nobody has two, the task is a label like any other.
        if has_tasks := anyone_returns(people, [row.get("task", "") for row in rows]):
            names.remove("task")
        if self.columns_of(FEATURES) and "visit" not in names:
            number_occasions(rows, names, note)
        visits = [row.get("visit", "") for row in rows]
        # Where nobody has two, the visit is a label like any other.
        if has_visits := anyone_returns([row["participant"] for row in rows], visits):
            names, named = [name for name in names if name != "visit"], visit_names(visits)
            for row, visit in zip(rows, visits, strict=True):
                row["participant"] = visit_id(row["participant"], named.get(visit))
        values = {name: values_of(name, [row.get(name, "") for row in rows], note, self.instruments) for name in names}
        for instrument in self.instruments:
            self._renumber_answers(instrument, values, rows)
        self._point_out_answers(values, note)
        for row in rows:
            roster.label(row["participant"], {name: values[name].get(row.get(name, "")) for name in names})
            if (task := row.pop("task", "")) and has_tasks:
                row["task"] = task_name(task)
        rows = one_for_each_task(rows)
        return self._settle_visits(rows, roster) if has_visits else rows

    def _explain(self, note: Note) -> None:
        guessed = {column: meaning for column, meaning in self._guessed.items() if squash(column) != squash(meaning)}
        for column, meaning in guessed.items():
            if meaning != "ignore":
                note(f"The column '{column}' is read as {meaning}.")
        ignored = [column for column, meaning in guessed.items() if meaning == "ignore"]
        if own := [column for column in ignored if column in self.sheet.bookkeeping]:
            note(f"Columns that {self.sheet.program} adds for itself are not read: {shortlist(own)}.")
        if own := [column for column in ignored if column not in self.sheet.bookkeeping]:
            note(f"Columns that seem to hold remarks are not read: {shortlist(own)}. To use one, say that it is text.")
        if own := [c for c in self.unexplained if c not in self._personal and is_free_text(self.sheet, c)]:
            note(
                f"Columns of sentences that may not be the participants' own are kept as labels: {shortlist(own)}. "
                "To have models read one, say that it is text."
            )
        if self._personal:
            note(
                f"Columns that hold names or contact details are not read: {shortlist(self._personal, 20)}. To keep "
                "one as a label, give it a meaning."
            )
        for message in self.sheet.notes:
            note(message)

    def _rows(self, note: Note) -> list[Cells]:
        """By meaning, and each with a participant."""
        sheet, unread = self.sheet, ("ignore", FEATURES)
        read = {column: meaning for column, meaning in keyed(self.meanings).items() if meaning not in unread}
        rows = [{key: cell for c, key in read.items() if (cell := row.cells.get(c))} for row in sheet.rows]
        if self.columns_of(FEATURES):
            rows = [row | {FEATURES: str(position)} for position, row in enumerate(rows)]
        contents = [*CONTENTS, *(read[column] for column in self.columns_of(*CONTENTS) if read[column] not in CONTENTS)]
        if not rows:
            raise UserError(f"{self.source} has no rows under its header; check the file.")
        if not (column := self.column_of("participant")):
            candidates = possible_ids(sheet, self.unexplained)
            is_one_each = self.columns_of(*CONTENTS, FEATURES) and not self.column_of("visit")
            if candidates or not is_one_each:
                raise no_id_column(sheet, self.source, candidates if is_one_each and not sheet.key else [])
            invent_ids(rows, contents, note)
            return rows
        ids = spread_over_records(sheet, column)
        rows = [row | {"participant": person} for row, person in zip(rows, ids, strict=True)]
        if nameless := [str(row.line) for row, person in zip(sheet.rows, ids, strict=True) if not person]:
            if not sheet.program or not any(ids):
                remedy = "fill in the ID, or delete the line"
                raise UserError(f"Line {nameless[0]} of {self.source} has no participant; {remedy}.")
            # People who give up on a survey leave such rows behind.
            note(f"Lines with nothing in the column {column} are left out: {shortlist(nameless)}.")
        if sheet.program == redcap.REDCAP:
            scores = [name for one in self.instruments for name in one.ranges]
            rows = redcap.with_instances_settled(sheet, rows, contents, scores, note)
        return [row for row in rows if row["participant"]]

    def _renumber_answers(
        self, instrument: Instrument, values: dict[str, dict[str, Label]], rows: Sequence[Cells]
    ) -> None:
        """Survey programs number answers from 1, where most questionnaires count from 0."""
        items, first = [name for name in instrument.item_labels if name in values], instrument.first_answer
        if self.lowest_answer is not None:
            for name in items:
                own = {cell: value for cell in values[name] if (value := number(cell)) is not None}
                values[name] |= {cell: value - self.lowest_answer + first for cell, value in own.items()}
            return
        given = [value for row in rows for name in items if (value := number(row.get(name, ""))) is not None]
        if len(given) < len(instrument.items) or not given or min(given) != first + 1:
            return
        past = first + len(instrument.answers)
        is_likely = len(given) >= _ENOUGH_ANSWERS or self.sheet.program == "Qualtrics"
        if max(given) == past or (max(given) < past and is_likely and instrument.name not in values):
            raise Refusal(
                f"The {instrument.title}'s answers count from {first}, and the lowest in {self.source} is {first + 1}; "
                f"if that stands for '{instrument.answers[0]}', give the option lowest_answer={first + 1}, and if "
                f"not, lowest_answer={first}."
            )

    def _point_out_answers(self, values: Mapping[str, Mapping[str, Label]], note: Note) -> None:
        standard = standard_names(self.instruments)
        items = [next(iter(one.item_labels)) for one in self.instruments if one.items]
        worded = [
            name
            for name, own in values.items()
            if name not in standard
            and len(own) > 1
            and any(len(answer_numbers(own, item, self.instruments)) == len(own) for item in items)
        ]
        if worded:
            note(
                f"Columns that hold a questionnaire's answers, and are named after none of its items, are read as "
                f"classes: {shortlist(worded, 3)}. To have them scored, say which item each is."
            )

    def _settle_visits(self, rows: list[Cells], roster: Roster) -> list[Cells]:
        """A row without a visit, of someone who has visits, gives labels for all of them, and is not returned."""
        words = self.sheet.value_labels.get(self.column_of("visit"), {})
        order = {word: value for code, word in words.items() if (value := number(code)) is not None}
        roster.places = place_visits([row["participant"] for row in rows], partial(roster.note, None), order)
        returning = set(map(person_of, roster.places))
        for row in rows:
            is_empty = all(is_missing(row.get(name, "")) for name in (*CONTENTS, FEATURES))
            if row["participant"] in returning and not is_empty:
                raise UserError(f"A row of participant {row['participant']} has a recording and no visit; fill it in.")
        overall = {person: roster.labels.pop(person, {}) for person in returning}
        for visit in roster.places:
            roster.labels[visit] = overall[person_of(visit)] | roster.labels[visit]
        share_labels(roster, self.instruments)
        return [row for row in rows if row["participant"] not in returning]
