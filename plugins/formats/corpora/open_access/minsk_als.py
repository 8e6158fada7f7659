"""Held vowels of people with and without ALS."""

from dataclasses import replace
from pathlib import Path

from .....core import Recording
from ...files import File
from ...roster import Roster
from ...tables.sheets import number, read_sheet
from ..clips import Clip, add_clips
from .listed import Listed

_SEXES = {"F": "female", "M": "male"}
_FIRST_OF_I, _OF_BOTH_VOWELS = "J1_i", ("d_1", "F2_{conv}")


class MinskAls(Listed):
    """The Minsk 2020 database: the folders `ALS` and `HC`, and its makers' table of features."""

    name = "minsk-als"
    about = "64 people's held vowels /a/ and /i/, 31 of them with ALS, as audio and as 131 features."
    terms = "GPL-3.0."
    citation = "Vashkevich and Rushkevich (2021), Biomedical Signal Processing and Control 65, 102350"
    address = (
        "https://raw.githubusercontent.com/Mak-Sim/Minsk2020_ALS_database/4fa0cfcde7c919e1b68c99fdecd83ff9ac7334de/"
    )
    megabytes = 44

    def add_people(self, folder: Path, roster: Roster) -> None:
        sheet = read_sheet(File.loose(folder / "Minsk2020_ALS_dataset.csv"), ("ID", "Sex", "Age"))
        names = [name for name in sheet.columns[3:-1] if name not in _OF_BOTH_VOWELS]
        split = names.index(_FIRST_OF_I)
        columns, clips, rows = {"a": names[:split], "i": names[split:], None: _OF_BOTH_VOWELS}, [], {}
        for row in (row.cells for row in sheet.rows):
            # Each group is numbered by itself.
            group, code = "ALS" if row["Diagnosis (ALS)"] == "1" else "HC", f"{int(row['ID']):03}"
            rows[person := f"{group}-{code}"] = row
            roster.label(person, {"als": group == "ALS", "age": number(row["Age"]), "sex": _SEXES[row["Sex"]]})
            clips += [Clip(person, File.loose(folder / group / f"{code}_{task}.wav"), task=task) for task in "ai"]
        add_clips(clips, roster, self.intake)
        for person, row in rows.items():
            heard = {own.task: own for own in roster.recordings[person]}
            roster.recordings[person] = [
                replace(heard.get(task, Recording(None, (), task=task)), features={n: float(row[n]) for n in own})
                for task, own in columns.items()
            ]
