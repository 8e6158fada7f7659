"""Older people's retellings of Cinderella, from DNLT-BP."""

from pathlib import Path

from ...files import File
from ...roster import Roster
from ...tables.sheets import number
from .listed import Listed, answer

_GROUPS = {"Control": "control", "MCI": "mci", "AD": "alzheimer"}
_SEXES = {"F": "female", "M": "male"}


class Cinderella(Listed):
    """DNLT-BP's folder `Cinderella`, with the README that lists its people."""

    name = "cinderella"
    about = (
        "60 older people's retellings of Cinderella in Portuguese, with their MMSE and their group: Alzheimer's "
        "disease, mild cognitive impairment or control."
    )
    terms = "CC BY-NC-SA 4.0, for research and clinical purposes only."
    citation = "Datasets of Neuropsychological Language Tests in Brazilian Portuguese, github.com/nilc-nlp/DNLT-BP"
    address = "https://raw.githubusercontent.com/nilc-nlp/DNLT-BP/d0531a9d3cdb2308bca9a578a28ef75d9c29a56d/"
    megabytes = 0.2

    def add_people(self, folder: Path, roster: Roster) -> None:
        stories = {Path(name).name: folder / name for name in self.files() if name.endswith(".txt")}
        for line in File.loose(folder / "README.md").text().splitlines():
            file, *cells = (cell.strip() for cell in line.strip("| ").split("|"))
            if file in stories:
                group, age, education, mmse, sex = cells
                numbers = {"mmse": number(mmse), "age": number(age), "education": number(education)}
                roster.label(person := file.partition("_")[0], {"group": _GROUPS[group], **numbers, "sex": _SEXES[sex]})
                roster.recordings[person].append(answer(File.loose(stories[file]).text(), "pt"))
