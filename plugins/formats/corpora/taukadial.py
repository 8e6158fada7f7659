"""TAUKADIAL: three picture descriptions a person, in English or Mandarin."""

import re
from dataclasses import replace
from pathlib import Path

from ....core import Corpus, CorpusFormat, Refusal
from ..files import File, walk
from ..roster import Roster
from ..tables.cells import SEXES
from ..tables.opening import read_table
from .downloads import Clip, add_clips, coded, gather, holds, numeric
from .languages import DETECTOR, detect_languages, set_language

_AUDIO = r"tauka?dial-(\d+)-(\d)(?:\.wav)?"
_LABEL_FILES = {"groundtruth.csv": "train", "meta_test.csv": "test", "testgroundtruth.csv": "test"}


class Taukadial(CorpusFormat):
    """The folder with the two `.tgz` files, or with them unpacked, and the test set's tables."""

    name = "taukadial"

    detector: str | None = DETECTOR
    """The Whisper model that tells English from Mandarin, since the corpus does not. Empty leaves that to each run."""

    def recognises(self, path: Path) -> bool:
        return holds(path, rf"(?i)TAUKADIAL-24-\w+\.(tgz|tar\.gz|tar|zip)|{_AUDIO}")

    def read(self, path: Path) -> Corpus:
        roster, clips, numbers = Roster(self.intake, lenient=["age", "sex"]), [], {}
        for file in gather(path, "|".join([_AUDIO, *_LABEL_FILES]), "TAUKADIAL", roster):
            if match := re.fullmatch(_AUDIO, file.name, re.I):
                clips.append(Clip(match[1], file))
                numbers[file] = match[2]
                if (folder := file.place.parent.name) in ("train", "test"):
                    roster.label(match[1], {"split": folder})
                continue
            for row in read_table(file, ["tkdname"]).rows:
                if not (match := re.fullmatch(_AUDIO, row.get("tkdname"), re.I)):
                    raise Refusal(f"Line {row.line} of {file.name} has no file name under tkdname; correct it.")
                labels = {
                    "mmse": numeric(row, file.name, "mmse"),
                    "mci": coded(row, file.name, {"nc": False, "mci": True}, "dx"),
                    "age": numeric(row, file.name, "age"),
                    "sex": coded(row, file.name, SEXES, "sex"),
                }
                roster.label(match[1], labels | {"split": _LABEL_FILES[file.name.lower()]})
        read = add_clips(clips, roster)
        if (given := path / "languages.csv").is_file():
            for row in read_table(File.loose(given), ["participant", "language"]).rows:
                person = row.get("participant").zfill(3)
                roster.label(person, {"language": coded(row, given.name, {"en": "en", "zh": "zh"}, "language")})
                set_language(person, row.get("language").lower() or None, roster)
        if self.detector:
            unknown = [person for person in roster.recordings if "language" not in roster.labels[person]]
            detect_languages(unknown, roster, self.detector, among=("en", "zh"))
        pictures = {file.stem.lower(): str(file) for file in walk(path / "pictures")}
        for person, recordings in roster.recordings.items():
            for at, clip in enumerate(clip for clip in read if clip.person == person):
                picture = pictures.get(f"{recordings[at].language}-{numbers[clip.audio]}")
                recordings[at] = replace(recordings[at], image=picture)
        return roster.corpus()
