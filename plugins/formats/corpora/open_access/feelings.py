"""Adults' written answers on their mood and their worries."""

from pathlib import Path

from ...roster import Roster
from .listed import Listed, answer

_TASKS = {"mood": "Deptext", "worry": "Wortext"}
_NUMBERS = {"phq9": "PHQ9tot", "gad7": "GAD7tot", "age": "Age"}
_SEXES = {0: "male", 1: "female"}


class Feelings(Listed):
    """The R package topics' `data/dep_wor_data.rda`."""

    name = "feelings"
    about = "500 adults who wrote in English about their mood and their worries, with their PHQ-9 and GAD-7."
    terms = "GPL-3.0, as a part of the R package topics."
    citation = "Gu, Kjell, Schwartz and Kjell (2025), PsyArXiv, osf.io/preprints/psyarxiv/p67db"
    address = "https://raw.githubusercontent.com/theharmonylab/topics/95a3ad180f6c25cb7f42482185de0101cf1871d6/"
    megabytes = 0.1

    def add_people(self, folder: Path, roster: Roster) -> None:
        import rdata

        table = rdata.read_rda(folder / "data" / "dep_wor_data.rda", default_encoding="utf-8")["dep_wor_data"]
        for number, (_, cells) in enumerate(table.iterrows(), 1):
            person, row = f"f{number:03}", cells.dropna()
            numbers = {name: float(row[column]) for name, column in _NUMBERS.items() if column in row}
            numbers = {name: int(value) if value.is_integer() else value for name, value in numbers.items()}
            roster.label(person, numbers | {"sex": _SEXES.get(row.get("Gender"))})
            texts = {task: row.get(column, "") for task, column in _TASKS.items()}
            roster.recordings[person] += [answer(text, "en", task) for task, text in texts.items() if text.strip()]
