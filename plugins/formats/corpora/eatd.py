"""EATD-Corpus: three answers a person, in Mandarin, with a Zung SDS score."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Literal

from ....core import Corpus, CorpusFormat, Refusal
from ..files import File
from ..roster import Roster
from ..tables.sheets import number
from .downloads import Clip, add_clips, gather, holds

_ANSWERS = ("positive", "negative", "neutral")
_FOLDER = r"(?:[tv]_|train/(?:t_)?|validation/(?:v_)?)\d+"
_INDEX_PER_POINT = 1.25
_DEPRESSED_FROM = 53


class Eatd(CorpusFormat):
    """The folder with `t_<n>/` and `v_<n>/`, or its zip."""

    name = "eatd"
    citation = "Shen, Yang and Lin (2022), ICASSP"

    denoised: bool = True
    """Read the `_out.wav` files, and not the raw ones."""
    validation: Literal["dev", "test"] = "dev"
    """The split of the `v_` people. `test` lets the official protocol score them."""

    def recognises(self, path: Path) -> bool:
        return holds(path, r"new_label\.txt|neutral_out\.wav|EATD-Corpus\.(zip|tar\.gz|tgz|tar)")

    def read(self, path: Path) -> Corpus:
        roster, clips, ending = Roster(self.intake), [], "_out.wav" if self.denoised else ".wav"
        wanted = rf"{_FOLDER}/(?:(?:{'|'.join(_ANSWERS)})(?:{ending}|\.txt)|(?:new_)?label\.txt)"
        folders: dict[str, dict[str, File]] = defaultdict(dict)
        for file in gather(path, wanted, "EATD", roster):
            folder = file.place.parent
            person = folder.name if re.match("[tv]_", folder.name) else f"{folder.parent.name[0]}_{folder.name}"
            folders[person.lower()][file.name.lower()] = file
        for person, files in folders.items():
            roster.label(person, {"split": "train" if person.startswith("t") else self.validation})
            if label := files.get("new_label.txt") or files.get("label.txt"):
                score = number(cell := label.text().strip())
                index = score and score * (_INDEX_PER_POINT if label.name.lower() == "label.txt" else 1)
                if not index or not 25 <= index <= 100:
                    raise Refusal(f"Participant {person} has '{cell[:20]}' in {label.name}, which is no SDS score.")
                roster.label(person, {"sds": index, "depressed": index >= _DEPRESSED_FROM})
            for task in _ANSWERS:
                clips.append(Clip(person, files.get(task + ending), "zh", files.get(f"{task}.txt"), task=task))
        add_clips(clips, roster)
        return roster.corpus()
