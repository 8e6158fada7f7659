"""DAIC-WOZ, with its known defects mended."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ....core import SAMPLE_RATE, AudioFile, Corpus, CorpusFormat, Turn, UserError
from ..files import File, Note
from ..roster import Roster
from ..transcripts.lines import Readers
from ..transcripts.roles import Cast
from . import daic
from .downloads import gather, holds

_LABEL_FILES = r"(train|dev|test)_split_Depression_AVEC2017\.csv|full_test_split\.csv"
# Seconds by which these people's released transcripts run early.
_EARLY_BY = {"318": 34.319917, "321": 3.8379167, "341": 6.1892, "362": 16.8582}
# When someone else is in the room.
_INTERRUPTIONS = {"373": (395.0, 428.0), "444": (286.0, 387.0)}
_SYNC = re.compile(r"[<\[]synch?(ing)?[>\]]", re.I)
_SCRUBBED = re.compile(r"scrubbed_entry", re.I)
_MARKUP = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\bxxxx?\b|scrubbed_entry", re.I)
_PROMPT = re.compile(r"\w+ \((.*)\)")
_FRAMES_A_SECOND = 20


class DaicWoz(CorpusFormat):
    """The folder with the `<id>_P.zip` files, or with them unpacked, and the split files."""

    name = "daic-woz"

    def recognises(self, path: Path) -> bool:
        return holds(path, rf"{_LABEL_FILES}|\d+_P\.zip|\d+_TRANSCRIPT\.csv")

    def read(self, path: Path) -> Corpus:
        roster, cleaned = Roster(self.intake, lenient=["sex"]), set()
        for file in gather(path, _LABEL_FILES, "$^", roster):
            split = file.name.lower().removeprefix("full_").partition("_")[0]
            for person, row in daic.label_rows(file):
                labels = daic.main_labels(row, file.name) | daic.item_labels(row, file.name)
                roster.label(person, labels | {"split": split})
        if not roster.labels:
            roster.note(None, "There are no split files, so nobody has labels; put them in the download's folder.")

        def read_turns(person: str, transcript: File, audio: AudioFile | None, note: Note) -> list[Turn]:
            released = _turns(transcript, note)
            turns = _without_markup(released, note)
            if turns != released:
                cleaned.add(person)
            if person in _EARLY_BY:
                turns = _in_sync(turns, audio, _EARLY_BY[person], note)
            if person in _INTERRUPTIONS:
                turns = _without_span(turns, *_INTERRUPTIONS[person], note)
            if all(turn.role == "participant" for turn in turns):
                note("The transcript has no interviewer lines; usable wherever no question is needed.")
            return turns

        daic.add_interviews(path, roster, read_turns)
        if cleaned:
            roster.note(None, f"Markup, sync markers and prompt IDs were taken out of {len(cleaned)} transcripts.")
        return roster.corpus()


def _turns(transcript: File, note: Note) -> list[Turn]:
    turns, cast = [], Cast()
    for line in Readers().lines(transcript, note):
        role = cast.role(line.speaker)
        if role not in ("participant", "interviewer") or line.start is None:
            raise UserError(f"{transcript.name} has a row without times, or by neither Ellie nor Participant.")
        turns.append(Turn(line.start, line.end, role, line.text))
    return turns


def _without_markup(turns: Sequence[Turn], note: Note) -> list[Turn]:
    """A laugh or a sigh keeps its audio. A sync tone or a redacted stretch does not."""
    if scrubbed := sum(bool(_SCRUBBED.search(turn.text)) for turn in turns):
        note(f"Redacted speech is taken out ({scrubbed} scrubbed entries).")
    kept = []
    for turn in turns:
        prompt = turn.role == "interviewer" and _PROMPT.fullmatch(turn.text)
        text = " ".join(_MARKUP.sub(" ", prompt[1] if prompt else turn.text).split())
        if text or not (_SYNC.search(turn.text) or _SCRUBBED.search(turn.text)):
            kept.append(replace(turn, text=text))
    return kept


def _in_sync(turns: list[Turn], audio: AudioFile | None, offset: float, note: Note) -> list[Turn]:
    """Some copies are already corrected, so the audio decides."""
    if not audio:
        return turns
    samples, size = audio.samples(), SAMPLE_RATE // _FRAMES_A_SECOND
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    loudness = np.log10(np.einsum("ij,ij->i", frames, frames) / size + 1e-9)
    shifted = [replace(t, start=round((t.start or 0) + offset, 3), end=round((t.end or 0) + offset, 3)) for t in turns]
    if _agreement(shifted, loudness) > _agreement(turns, loudness):
        note(f"The transcript was out of sync with the audio; its times are moved {offset:.2f} s later.")
        return shifted
    note("The transcript is out of sync in the release, but this copy fits its audio, and is left as it is.")
    return turns


def _agreement(turns: Sequence[Turn], loudness: np.ndarray) -> float:
    """How much louder than usual the audio is during the turns. The interviewer may be faint, and counts for less."""
    weights = np.zeros(len(loudness))
    for turn in turns:
        first, last = (max(0, round((moment or 0) * _FRAMES_A_SECOND)) for moment in (turn.start, turn.end))
        weights[first:last] = 1.0 if turn.role == "participant" else 0.5
    return float(weights @ (loudness - loudness.mean()))


def _without_span(turns: Sequence[Turn], first: float, last: float, note: Note) -> list[Turn]:
    """A turn that reaches outside the span keeps that audio, and its text once."""
    note(f"An interruption from {first:.0f} to {last:.0f} s is cut out.")
    kept = []
    for turn in turns:
        start, end = turn.start or 0, turn.end or 0
        if start < first:
            kept.append(replace(turn, end=min(end, first)))
        if end > last:
            kept.append(replace(turn, start=max(start, last), text="" if start < first else turn.text))
    return kept
