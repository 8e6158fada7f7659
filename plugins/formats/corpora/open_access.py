"""Corpora that anyone may download from their makers. Only their addresses and checksums are kept here."""

import csv
import hashlib
import json
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ....core import Corpus, OpenCorpus, Recording, Turn, UserError, shortlist
from ..files import File
from ..roster import Roster
from ..tables.cells import SEXES
from ..tables.opening import read_table
from ..tables.sheets import number
from .downloads import Clip, add_clips

_CHECKSUMS = Path(__file__).with_suffix(".csv")
_FEELINGS_TASKS = {"mood": "Deptext", "worry": "Wortext"}
_FEELINGS_NUMBERS = {"phq9": "PHQ9tot", "gad7": "GAD7tot", "age": "Age"}
_CINDERELLA_GROUPS = {"Control": "control", "MCI": "mci", "AD": "alzheimer"}
_FIRST_OF_I, _OF_BOTH_VOWELS = "J1_i", ("d_1", "F2_{conv}")


class _Listed(OpenCorpus):
    """One whose files are in open_access.csv."""

    @classmethod
    def files(cls) -> Mapping[str, str]:
        rows = csv.DictReader(_CHECKSUMS.read_text(encoding="utf-8").splitlines())
        return {row["path"]: row["sha256"] for row in rows if row["corpus"] == cls.name}

    @abstractmethod
    def add_people(self, folder: Path, roster: Roster) -> None: ...

    def read(self, path: Path) -> Corpus:
        roster, files = Roster(self.intake), self.files()
        try:
            self.add_people(path, roster)
        except (LookupError, ValueError, TypeError, NotImplementedError, EOFError, OSError):
            raise UserError(
                f"The files in {path} are not laid out as {self.name}'s are; download them again."
            ) from None
        found = {name: path / name for name in files if (path / name).is_file()}
        if altered := [name for name in found if hashlib.sha256(found[name].read_bytes()).hexdigest() != files[name]]:
            roster.note(None, f"These are not the files that its makers published: {shortlist(altered, 3)}.")
        roster.used |= dict.fromkeys(found.values())
        return roster.corpus()


class Feelings(_Listed):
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
        for count, (_, cells) in enumerate(table.iterrows(), 1):
            person, row = f"f{count:03}", cells.dropna()
            numbers = {name: number(str(row.get(column))) for name, column in _FEELINGS_NUMBERS.items()}
            roster.label(person, numbers | {"sex": {0: "male", 1: "female"}.get(row.get("Gender"))})
            texts = {task: row.get(column, "") for task, column in _FEELINGS_TASKS.items()}
            roster.recordings[person] += [_answer(text, "en", task) for task, text in texts.items() if text.strip()]


class MMPsy(_Listed):
    """MMPsy's `data/wav_select.json`, which holds transcripts and no audio."""

    name = "mmpsy"
    about = "1,275 school pupils' interviews in Mandarin, as transcripts, with their PHQ-9 and GAD-7."
    terms = "The MIT licence."
    citation = "Qin et al. (2025), AAAI, github.com/shuyeit/mmpsy-data"
    address = "https://raw.githubusercontent.com/shuyeit/mmpsy-data/7962f9f107ca4750066921618a5b788f6e61a6c7/"
    megabytes = 1.8

    def add_people(self, folder: Path, roster: Roster) -> None:
        for pupil in json.loads((folder / "data" / "wav_select.json").read_bytes()):
            person = pupil["user_id"]
            roster.label(person, {"phq9": pupil["phq-label"]["score"], "gad7": pupil["gad-label"]["score"]})
            roster.recordings[person] += [_answer(text, "zh") for text in pupil["audios"].values() if text.strip()]


class Cinderella(_Listed):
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
                person = file.partition("_")[0]
                roster.label(person, {"group": _CINDERELLA_GROUPS[group], **numbers, "sex": SEXES[sex.lower()]})
                roster.recordings[person].append(_answer(File.loose(stories[file]).text(), "pt"))


class MinskAls(_Listed):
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
        sheet = read_table(File.loose(folder / "Minsk2020_ALS_dataset.csv"), ("ID", "Sex", "Age"))
        names = [name for name in sheet.columns[3:-1] if name not in _OF_BOTH_VOWELS]
        split = names.index(_FIRST_OF_I)
        columns, clips, rows = {"a": names[:split], "i": names[split:], None: _OF_BOTH_VOWELS}, [], {}
        for row in (row.cells for row in sheet.rows):
            # Each group is numbered by itself.
            group, code = "ALS" if row["Diagnosis (ALS)"] == "1" else "HC", f"{int(row['ID']):03}"
            rows[person := f"{group}-{code}"] = row
            roster.label(person, {"als": group == "ALS", "age": number(row["Age"]), "sex": SEXES[row["Sex"].lower()]})
            clips += [Clip(person, File.loose(folder / group / f"{code}_{task}.wav"), task=task) for task in "ai"]
        add_clips(clips, roster)
        for person, row in rows.items():
            heard = {own.task: own for own in roster.recordings[person]}
            roster.recordings[person] = [
                replace(heard.get(task, Recording(None, (), task=task)), features={n: float(row[n]) for n in own})
                for task, own in columns.items()
            ]


def _answer(text: str, language: str, task: str | None = None) -> Recording:
    return Recording(None, (Turn(None, None, "participant", text.strip()),), language, task=task)


OPEN_CORPORA = [Feelings, MMPsy, Cinderella, MinskAls]
