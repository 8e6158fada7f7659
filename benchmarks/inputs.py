"""What the benchmarks are given."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ablatory.core import SAMPLE_RATE, AudioFile, Participant, Turn
from ablatory.core.catalogue import read_corpus
from ablatory.core.recipes.registry import Registry
from ablatory.core.workspace import Workspace

DEMO_TABLE = Registry().synthetic_corpora["demo"]
SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
Interview = tuple[np.ndarray, list[Turn]]
Clip = tuple[np.ndarray, str]


class MissingInputError(Exception):
    pass


@dataclass
class Inputs:
    """`scratch` is an empty folder that is deleted afterwards."""

    scratch: Path
    interviews: Path
    voices: Path | None
    long_speech: Path | None
    nkululeko: Path | None
    openwillis: Path | None
    texts: Path | None
    dialogues: Path | None
    answers: Path | None
    vowels: Path | None
    earlier: Path | None
    other_python: Path | None
    makers: Path | None
    workspace: Path | None

    def require(self, option: str) -> Path:
        if not (path := getattr(self, option)):
            raise MissingInputError(f"--{option.replace('_', '-')}")
        return path

    def people(self, path: Path | None = None) -> list[Participant]:
        return read_corpus(Workspace(self.scratch / "reading"), path or self.interviews)[1].participants

    def voice_rows(self) -> list[dict[str, str]]:
        table = self.require("voices")
        return [row | {"audio": str(table.parent / row["audio"])} for row in read_rows(table)]


def samples_of(path: Path | str) -> np.ndarray:
    return AudioFile.inspect(Path(path)).samples()


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[dict]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def in_turns(clips: list[Clip]) -> Interview:
    """The clips as an interviewer's and a participant's turns, a second apart."""
    turns, start = [], 0.0
    for index, (samples, text) in enumerate(clips):
        end = start + len(samples) / SAMPLE_RATE
        turns.append(Turn(start, end, "participant" if index % 2 else "interviewer", text))
        start = end + 1
    return np.concatenate([np.pad(samples, (0, SAMPLE_RATE)) for samples, _ in clips]), turns
