"""The features and language-model answers that the CIEDep-Net release has already computed."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from ....core import Corpus, CorpusFormat, Listed, Recording, UserError, shortlist
from ..files import File, walk
from ..pickles import load_pickle
from ..roster import Roster
from ..transcripts.roles import Cast
from . import daic
from .study import dialogue_file
from .table import tables_in

_WITHOUT_INTERVIEWER = ("451", "458", "480")
_COPY = re.compile(r"pitch_shift|time_stretch")
_ORIGINALS = "Non_depression"


class CIEDepRelease(CorpusFormat):
    """A folder with the release's `.pkl` files and the table of labels that it was run with."""

    name = "ciedep-release"

    exclude: Annotated[tuple[str, ...], Listed] = ()
    """IDs in the table that the release left out. DAIC-WOZ's 451, 458 and 480 need not be named."""

    def recognises(self, path: Path) -> bool:
        """A download with pickles of one's own in it is still that download."""
        return path.is_dir() and any(path.glob("*.pkl")) and all(f.suffix in (".pkl", ".csv") for f in walk(path))

    def read(self, path: Path) -> Corpus:
        roster, pickles = Roster(self.intake), [file for file in walk(path) if file.suffix == ".pkl"]
        if len(tables := tables_in(path) if path.is_dir() else []) != 1 or not pickles:
            raise UserError(f"{path} must hold .pkl files and one table with Participant_ID and the PHQ-8 score.")
        if len({file.stem for file in pickles}) < len(pickles):
            raise UserError(f"Two .pkl files under {path} have the same name; rename one.")
        people = []
        for person, row in daic.label_rows(File.loose(tables[0])):
            roster.label(person, daic.main_labels(row, tables[0].name))
            people += [] if person in self.exclude else [person]
        stored: dict[str, dict[str, str]] = {}
        dialogues: dict[str, str] = {}
        for file in pickles:
            self.intake.report("Reading the precomputed files")
            values = _by_person(load_pickle(file), people, file.name, roster)
            if stored and values.keys() != stored.keys():
                odd = shortlist(sorted(values.keys() ^ stored.keys()))
                raise UserError(
                    f"{file.name} and {pickles[0].name} differ in their people ({odd}); use files of one run."
                )
            for person, value in values.items():
                own = stored.setdefault(person, {})
                if "dialog" in file.name.lower():
                    dialogues[person] = str(value or "")
                else:
                    own[file.stem] = str(self._keep(value, f"{file.name}, for participant {person},"))
        for person, own in stored.items():
            recording = Recording(None, ())
            if text := dialogues.get(person):
                recording = Cast().recording(person, [dialogue_file(text)], None, partial(roster.note, person))
            roster.recordings[person] = [replace(recording, precomputed=own)]
        roster.note(None, f"The precomputed files are {', '.join(file.stem for file in pickles)}.")
        return roster.corpus()

    def _keep(self, value: Any, source: str) -> Path:
        if value is None or isinstance(value, str):
            return self.intake.keep(io.BytesIO(json.dumps(value).encode()), ".json")
        try:
            array = np.asarray(value, dtype=np.float32)
        except (TypeError, ValueError):
            raise UserError(f"{source} holds neither numbers nor text; check the file.") from None
        if not array.ndim and not (array < 0 or array > 1):
            return self.intake.keep(io.BytesIO(b"null" if np.isnan(array) else str(float(value)).encode()), ".json")
        if array.ndim not in (1, 2) or not array.size or not np.isfinite(array).all():
            raise UserError(f"{source} holds neither a score from 0 to 1 nor finite features; check the file.")
        np.save(content := io.BytesIO(), np.atleast_2d(array))
        content.seek(0)
        return self.intake.keep(content, ".npy")


def _by_person(content: Any, people: Sequence[str], name: str, roster: Roster) -> dict[str, Any]:
    """Augmented copies are never taken: who got one depends on the labels."""
    if isinstance(content, dict) and _ORIGINALS in content:
        copies = sum(len(own) for group, own in content.items() if group != _ORIGINALS)
        values = _by_position(content[_ORIGINALS], people, name, by_file_name=True)
    elif isinstance(content, dict):
        originals = [(re.search(r"\d+", str(key)), v) for key, v in content.items() if not _COPY.search(str(key))]
        values = {match[0]: value for match, value in originals if match}
        copies = len(content) - len(originals)
        if len(values) < len(originals):
            raise UserError(f"{name} has keys that are no participant's ID, or one ID twice; check the file.")
        if odd := sorted((values.keys() ^ set(people)) - (set(_WITHOUT_INTERVIEWER) & set(people))):
            raise UserError(
                f"{name} and the table differ in participant {shortlist(odd)}; use the table that it was made with, or "
                "name those to exclude."
            )
    elif isinstance(content, list | tuple | np.ndarray) and "dialog" not in name.lower():
        copies, values = 0, _by_position(content, people, name, by_file_name=False)
    else:
        raise UserError(f"{name} is in neither of the release's layouts; save it as a dictionary by participant ID.")
    if copies:
        roster.note(
            None, f"The {copies} augmented copies in {name} are left out, since the labels decided who got one."
        )
    return values


def _by_position(values: Any, people: Sequence[str], name: str, by_file_name: bool) -> dict[str, Any]:
    # The release drops three rows by position, and they are these people only where the table is sorted.
    if len(values) != len(people) and list(people) == sorted(people):
        people = [person for person in people if person not in _WITHOUT_INTERVIEWER]
    if len(values) != len(people) or len(set(people)) < len(people):
        raise UserError(
            f"{name} has {len(values)} entries for {len(set(people))} people, and is matched by position; use the "
            "table that it was made with, or name those to exclude."
        )
    return dict(zip(sorted(people, key=lambda person: f"{person}_") if by_file_name else people, values, strict=True))
