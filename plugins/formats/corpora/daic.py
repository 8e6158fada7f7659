"""What DAIC-WOZ and E-DAIC share: an archive or a folder for each person, beside tables of labels."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ....core import AudioFile, Label, Recording, Refusal, Turn, UserError
from ..files import File, Note, unpack, walk
from ..roster import Roster
from ..tables.cells import SEXES, TRUTHS, plain
from ..tables.opening import read_table
from ..tables.sheets import Row
from ..transcripts.roles import fitted
from .downloads import check_same, coded, numeric

_ID_COLUMNS = ("Participant_ID", "Participant")
_ITEM_KEYS = ("interest", "depressed", "sleep", "tired", "appetite", "failure", "concentration", "moving")
_ITEMS = ("NoInterest", "Depressed", "Sleep", "Tired", "Appetite", "Failure", "Concentrating", "Moving")
_NUMBERED_ITEMS = (*_ITEMS[:6], "Concentration", "Psychomotor")
_KINDS = ("audio.wav", "transcript.csv")
_OWN_FILE = re.compile(r"(\d+)_(audio\.wav|transcript\.csv|p\.(?:zip|tar\.gz|tgz|tar))")

# From a person's ID, transcript and audio.
TurnReader = Callable[[str, File, AudioFile | None, Note], list[Turn]]


def label_rows(file: File) -> Iterator[tuple[str, Row]]:
    for row in read_table(file, _ID_COLUMNS).rows:
        if not (person := plain(row.get(*_ID_COLUMNS))).isdecimal():
            raise Refusal(f"Line {row.line} of {file.name} has no number under Participant_ID; correct it.")
        yield person, row


def main_labels(row: Row, source: str) -> dict[str, Label | None]:
    return {
        "phq8": numeric(row, source, "PHQ8_Score", "PHQ_Score"),
        "depressed": coded(row, source, TRUTHS, "PHQ8_Binary", "PHQ_Binary"),
        "sex": {"0": "female", "1": "male", **SEXES}.get(sex := plain(row.get("Gender")), sex or None),
    }


def item_labels(row: Row, source: str) -> dict[str, Label | None]:
    return {
        f"phq8_{key}": numeric(row, source, f"PHQ8_{_ITEMS[at]}", f"PHQ8_{at + 1}_{_NUMBERED_ITEMS[at]}")
        for at, key in enumerate(_ITEM_KEYS)
    }


@dataclass
class _Interview:
    person: str
    loose: dict[str, File] = field(default_factory=dict)
    archives: list[Path] = field(default_factory=list)

    def files(self) -> list[Path]:
        return [file.path for file in self.loose.values()] or self.archives[:1]


def add_interviews(path: Path, roster: Roster, read_turns: TurnReader) -> None:
    def read(own: _Interview, note: Note) -> Recording:
        files, wanted = own.loose, {f"{own.person}_{kind}": kind for kind in _KINDS if kind not in own.loose}
        if wanted and own.archives:
            members = unpack(own.archives[0], lambda place: place.name.lower() in wanted, roster.intake)
            files = files | {wanted[member.name.lower()]: member for member in members}
        if not (transcript := files.get("transcript.csv")):
            raise UserError("There is no transcript.")
        if not (audio := files["audio.wav"].audio() if "audio.wav" in files else None):
            note("There is no audio; imported as text only.")
        turns = read_turns(own.person, transcript, audio, note)
        return Recording(audio, fitted(turns, audio, transcript.name, note), "en")

    found: dict[str, _Interview] = {}
    for file in walk(path):
        if match := _OWN_FILE.fullmatch(file.name.lower()):
            own = found.setdefault(match[1], _Interview(match[1]))
            if match[2] in _KINDS:
                check_same(own.loose.setdefault(match[2], File.loose(file)).path, file)
            else:
                own.archives.append(file)
    for outcome in roster.read_each([found[person] for person in sorted(found)], read, "This person is"):
        roster.add(*outcome)
