"""The Androids Corpus: an interview and a reading in Italian, with the labels in the file names."""

import re
from pathlib import Path
from typing import Literal

from ....core import Corpus, CorpusFormat, Refusal
from ..files import File
from ..roster import Roster
from ..tables.cells import SEXES
from ..tables.sheets import number, split_lines
from .downloads import Clip, add_clips, gather, holds

_STEM = r"(\d+)_([PC])([MF])(\d+|X+)_([1-4X])"
_TIMES = "interview_timedata.csv"


class Androids(CorpusFormat):
    """`Androids-Corpus.zip`, or its folder."""

    name = "androids"

    task: Literal["both", "interview", "reading"] = "both"
    """Which recordings to import."""

    def recognises(self, path: Path) -> bool:
        return holds(path, rf"Androids-Corpus\.zip|{_TIMES}|{_STEM}\.wav")

    def read(self, path: Path) -> Corpus:
        roster, clips = Roster(self.intake, lenient=["age", "sex", "education"]), []
        tasks = "interview|reading" if self.task == "both" else self.task
        wanted = rf"(?:{tasks})-task/(?:audio/)?(?:HC|PT)/[^/]+\.wav|{_TIMES}"
        files = gather(path, wanted, "Androids", roster)
        spans = next((_spans(file) for file in files if file.name.lower() == _TIMES), {})
        for file in (file for file in files if file.name.lower() != _TIMES):
            if not (match := re.fullmatch(_STEM, stem := file.place.stem.upper())):
                roster.note(None, f"The name of {file.name} gives no labels. The recording is left out.")
                continue
            count, group, sex, age, education = match.groups()
            person = f"{count}_{group}"
            labels = {"depressed": group == "P", "sex": SEXES[sex.lower()], "age": number(age)}
            roster.label(person, labels | {"education": number(education)})
            is_interview = "interview-task" in map(str.lower, file.place.parts[-4:])
            if is_interview and not spans.get(stem):
                roster.note(person, f"{_TIMES} has no turns for this interview, so the interviewer is heard in it too.")
            clips.append(Clip(person, file, "it", spans=spans.get(stem, ()) if is_interview else ()))
        add_clips(clips, roster)
        return roster.corpus()


def _spans(file: File) -> dict[str, tuple[tuple[float, float], ...]]:
    spans, text = {}, file.text()
    for line, (stem, *cells) in split_lines(text, ";" if ";" in text else ",", file.name):
        times = [value for cell in cells if (value := number(cell)) is not None]
        if len(times) % 2 or len(times) != sum(map(bool, cells)):
            raise Refusal(f"Line {line} of {file.name} is not a name and pairs of seconds; correct it.")
        spans[stem.strip("'").upper().removesuffix(".WAV")] = tuple(zip(times[::2], times[1::2], strict=True))
    return spans
