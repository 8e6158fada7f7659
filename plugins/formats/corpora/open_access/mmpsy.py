"""MMPsy: school pupils' answers in automated interviews."""

import json
from pathlib import Path

from ...roster import Roster
from .listed import Listed, answer


class MMPsy(Listed):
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
            roster.recordings[person] += [answer(text, "zh") for text in pupil["audios"].values() if text.strip()]
