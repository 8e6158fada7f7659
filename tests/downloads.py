"""Tiny corpora in the layouts of the official downloads."""

import io
import tarfile
import zipfile

import numpy as np
import soundfile

from ablatory.core import SAMPLE_RATE, catalogue
from helpers import tone

ITEMS = ["NoInterest", "Depressed", "Sleep", "Tired", "Appetite", "Failure", "Concentrating", "Moving"]
TALK = [
    (1, 2, "Ellie", "how are you"),
    (2.5, 4, "Participant", "fine"),
    (5, 5.5, "Ellie", "why"),
    (6, 9, "Participant", "no idea"),
]


def wav(samples, rate=SAMPLE_RATE):
    soundfile.write(file := io.BytesIO(), samples, rate, format="WAV", subtype="PCM_16")
    return file.getvalue()


def beep(seed=0, seconds=0.5):
    return wav(tone(220, seconds, seed))


def sounding(turns, seed=0, late=0.0):
    """Loud during the turns, and nearly silent between them."""
    random = np.random.default_rng(seed)
    samples = random.normal(0, 1e-4, int((turns[-1][1] + late + 1) * SAMPLE_RATE))
    for start, end, *_ in turns:
        samples[int((start + late) * SAMPLE_RATE) : int((end + late) * SAMPLE_RATE)] *= 1000
    return wav(samples)


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\r\n" for row in rows).encode()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def woz_files(person, turns=TALK, late=0.0):
    transcript = text([["start_time", "stop_time", "speaker", "value"], [], *turns], "\t")
    return {f"{person}_AUDIO.wav": sounding(turns, person, late), f"{person}_TRANSCRIPT.csv": transcript}


def woz_labels(totals, split="train"):
    rows = [[person, int(total >= 10), total, person % 2] for person, total in totals.items()]
    header = ["Participant_ID", "PHQ8_Binary", "PHQ8_Score", "Gender"]
    return {f"{split}_split_Depression_AVEC2017.csv": text([header, *rows])}


def e_daic_files(person, rows=((2.5, 4, " fine", 0.9), (4.5, 5, " well", 0.9), (6, 9, " no idea", 0.9))):
    transcript = text([["Start_Time", "End_Time", "Text", "Confidence"], *rows])
    stem = f"{person}_P/{person}"
    return {f"{stem}_AUDIO.wav": sounding(TALK, person), f"{stem}_Transcript.csv": transcript}


def e_daic_labels(totals):
    header = ["Participant_ID", "Gender", "PHQ_Binary", "PHQ_Score", "PCL-C (PTSD)", "PTSD Severity"]
    rows = [[person, "female ", int(total >= 10), total, 0, 20] for person, total in totals.items()]
    return {"labels/train_split.csv": text([header, *rows])}


class Imported:
    def __init__(self, workspace, path, name="corpus", **options):
        self.stored = catalogue.import_corpus(workspace, path, name, options=options, approve=lambda _: True)
        self.people = {person.id: person for person in catalogue.load_people(workspace, self.stored.id)}

    def problems(self, person=None):
        return " ".join(problem["message"] for problem in self.stored.problems if problem["participant"] == person)

    def turns(self, person):
        return [(turn.start, turn.end, turn.role, turn.text) for turn in self.people[person].turns]

    def labels(self):
        return {person.id: person.labels for person in self.people.values()}


def kept_files(workspace):
    return sorted(file.name for file in workspace.subfolder("audio").iterdir())
