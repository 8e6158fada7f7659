"""DAIC-WOZ, as zips or unpacked."""

import re
import zipfile
from pathlib import Path, PurePosixPath

from ...core import AudioFile, Corpus, CorpusFormat, Label, Participant, Problem, Recording, Split, UserError, phq8
from .sheets import Row, number, read_rows
from .transcripts import read_transcript

_LABEL_FILES: dict[str, Split] = {
    "train_split_Depression_AVEC2017.csv": "train",
    "dev_split_Depression_AVEC2017.csv": "dev",
    "test_split_Depression_AVEC2017.csv": "test",
    "full_test_split.csv": "test",
}
_ITEM_COLUMNS = ("nointerest", "depressed", "sleep", "tired", "appetite", "failure", "concentrating", "moving")


class DaicWoz(CorpusFormat):
    """The folder with the `<id>_P.zip` files, or with them unpacked, and the split files."""

    name = "daic-woz"

    def recognises(self, path: Path) -> bool:
        return any((path / name).exists() for name in _LABEL_FILES)

    def read(self, path: Path) -> Corpus:
        labels: dict[str, dict[str, Label]] = {}
        splits: dict[str, Split] = {}
        for name, split in _LABEL_FILES.items():
            for row in read_rows((path / name).read_bytes(), name) if (path / name).exists() else []:
                labels.setdefault(row["participant_id"], {}).update(_labels(row))
                splits[row["participant_id"]] = split
        found = {
            match[1] for file in path.rglob("*") if (match := re.fullmatch(r"(\d+)_(P\.zip|AUDIO\.wav)", file.name))
        }
        corpus = Corpus([])
        for person in sorted(found | labels.keys()):
            try:
                recording = _recording(path, person)
            except (UserError, zipfile.BadZipFile, KeyError) as error:
                corpus.problems.append(Problem(person, f"Left out: {error}"))
                continue
            corpus.participants.append(Participant(person, (recording,), labels.get(person, {}), splits.get(person)))
        return corpus


def _labels(row: Row) -> dict[str, Label]:
    columns = {"phq8_score": "phq8", "phq_score": "phq8"}
    columns |= {f"phq8_{column}": item.label for column, item in zip(_ITEM_COLUMNS, phq8.ITEMS, strict=True)}
    labels: dict[str, Label] = {}
    for column, name in columns.items():
        if (value := number(row.get(column, ""))) is not None:
            labels[name] = value
    if binary := row.get("phq8_binary", row.get("phq_binary")):
        labels["depressed"] = binary == "1"
    if "gender" in row:
        labels["sex"] = "male" if row["gender"] == "1" else "female"
    return labels


def _recording(folder: Path, person: str) -> Recording:
    audio, transcript = f"{person}_AUDIO.wav", f"{person}_TRANSCRIPT.csv"
    if loose := next(folder.rglob(transcript), None):
        return Recording(
            AudioFile.inspect(loose.with_name(audio)), read_transcript(loose.read_bytes(), transcript), "en"
        )
    packed = next(folder.rglob(f"{person}_P.zip"), None)
    if not packed:
        raise UserError("there is no zip or transcript.")
    with zipfile.ZipFile(packed) as archive:
        members = {PurePosixPath(name).name: name for name in archive.namelist()}
        turns = read_transcript(archive.read(members[transcript]), transcript)
    return Recording(AudioFile.inspect(packed, members[audio]), turns, "en")
