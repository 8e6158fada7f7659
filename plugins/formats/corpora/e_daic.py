"""E-DAIC, with its known defects mended."""

from pathlib import Path

from ....core import AudioFile, Corpus, CorpusFormat, Label, Turn
from ..files import File, Note
from ..roster import Roster
from ..tables.cells import TRUTHS
from ..transcripts.lines import Readers
from . import daic
from .downloads import coded, gather, holds, numeric

_ITEM_FILE, _DETAIL_FILE = "detailed_phq8_labels.csv", "detailed_lables.csv"
_LABEL_FILES = rf"(train|dev|test)_split\.csv|{_ITEM_FILE}|{_DETAIL_FILE}"
_DAIC_WOZ_IDS = range(300, 493)
_SWAPPED = ("485", "486")


class EDaic(CorpusFormat):
    """The folder with `data/<id>_P.tar.gz`, or with them unpacked, and `labels/`."""

    name = "e-daic"

    def recognises(self, path: Path) -> bool:
        return holds(path, r"\d+_P\.tar(\.gz)?|\d+_Transcript\.csv") and not holds(path, r".*_AVEC2017\.csv")

    def read(self, path: Path) -> Corpus:
        roster = Roster(self.intake, lenient=["sex"])
        found = gather(path, _LABEL_FILES, "labels", roster)
        files = {file.name.lower(): file for file in found}
        for split in ("train", "dev", "test"):
            for person, row in daic.label_rows(files[name]) if (name := f"{split}_split.csv") in files else ():
                labels = daic.main_labels(row, name) | {"split": split}
                labels["ptsd"] = coded(row, name, TRUTHS, "PCL-C (PTSD)")
                labels["ptsd_severity"] = numeric(row, name, "PTSD Severity")
                roster.label(person, labels)
        if not roster.labels:
            roster.note(None, "There are no split files; put the labels folder in the download's folder.")
        if _DETAIL_FILE in files:
            _add_details(files[_DETAIL_FILE], roster)
        if _ITEM_FILE in files:
            _add_items(files[_ITEM_FILE], roster)
        daic.add_interviews(path, roster, _turns)
        shared = [person for person in roster.recordings if int(person) in _DAIC_WOZ_IDS]
        for person in roster.recordings:
            roster.label(person, {"in_daic_woz": person in shared})
        roster.note(None, "The transcripts name no speakers, so every row counts as the participant's.")
        if shared:
            roster.note(None, f"{len(shared)} people are also in DAIC-WOZ; a run across the two never tests on them.")
        return roster.corpus()


def _turns(person: str, transcript: File, audio: AudioFile | None, note: Note) -> list[Turn]:
    return [Turn(line.start, line.end, "participant", line.text) for line in Readers().lines(transcript, note)]


def _add_details(file: File, roster: Roster) -> None:
    for person, row in daic.label_rows(file):
        labels = {"age": numeric(row, file.name, "age"), "sex": daic.main_labels(row, file.name)["sex"]}
        if "phq8" not in roster.labels[person]:
            labels["phq8"] = numeric(row, file.name, "Depression_severity")
        roster.label(person, labels | daic.item_labels(row, file.name))


def _add_items(file: File, roster: Roster) -> None:
    """Only for people whose items are not known yet."""
    items = {person: daic.item_labels(row, file.name) for person, row in daic.label_rows(file)}

    def fits(person: str, answers: dict[str, Label | None]) -> bool:
        return sum(float(answer or 0) for answer in answers.values()) == roster.labels[person].get("phq8")

    one, other = _SWAPPED
    if items.keys() >= {one, other} and not fits(one, items[one]) and fits(one, items[other]):
        items[one], items[other] = items[other], items[one]
        for person in _SWAPPED:
            roster.note(person, f"{file.name} has the rows of {one} and {other} swapped; each has their own items.")
    for person, answers in items.items():
        if not answers.keys() & roster.labels[person].keys():
            roster.label(person, answers)
