"""What is heard in a person's recordings: pauses, syllables, the voice, and how soon answers come."""

from dataclasses import dataclass, field

import numpy as np

from ....core import Recording, Role, Samples, Turn
from .cycles import Cycles
from .frames import PER_SECOND, audible, covering, frame_at, levels, stretches
from .pitch import track_pitch

Span = tuple[float, float]
# Seconds. Between two of the participant's turns, a longer gap is a break in the interview or a cut in the recording.
_LONGEST_GAP = 10
_FEWEST_VOICED_FRAMES = 10
# A syllable is a voiced peak in level, this many decibels over the dips beside it (de Jong and Wempe, 2009).
_DIP, _FRAMES_BETWEEN_SYLLABLES = 2, 10
# Decibels by which the level usually moves in a tenth of a second. In speech it is about 5, with some sounds unvoiced.
_STEADY, _WAVERING, _ALL_VOICED, _SHORTEST_HELD = 1.5, 3.5, 0.97, 0.3


@dataclass
class Speech:
    """Gathers all of a person's recordings, so that each counts by how much is said in it."""

    shortest_pause: float
    lowest_pitch: float
    highest_pitch: float
    seconds: float = 0.0
    syllables: int = 0
    pauses: list[float] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)
    pitches: list[float] = field(default_factory=list)
    levels: list[float] = field(default_factory=list)
    cycles: Cycles = field(default_factory=Cycles)

    def add(self, recording: Recording) -> None:
        questions, answers = spans_of(recording.turns, "interviewer"), spans_of(recording.turns, "participant")
        if recording.audio and recording.speech_spans:
            questions, answers = self.hear(recording.audio.stream(), questions, answers)
        waits = _latencies(questions, answers)
        # A transcript that gives only starts has each turn end where the next begins.
        self.latencies += waits if any(waits) else []

    def hear(self, samples: Samples, questions: list[Span], answers: list[Span]) -> tuple[list[Span], list[Span]]:
        """Gives the turns again, without the silence at their ends."""
        from scipy.signal import find_peaks

        level = levels(samples)
        theirs, own = covering(questions, len(level)), covering(answers, len(level))
        alone = own & ~theirs
        loud = audible(level, alone)
        heard = loud & alone
        pitch = track_pitch(samples, heard, self.lowest_pitch, self.highest_pitch)
        if (voiced := np.isfinite(pitch)).sum() < _FEWEST_VOICED_FRAMES:
            return [], []
        self.pitches += pitch[voiced].tolist()
        self.levels += level[heard].tolist()
        self.cycles.add(samples, pitch)
        if _is_held(level, heard, voiced):
            return [], []
        peaks, _ = find_peaks(level, prominence=_DIP, distance=_FRAMES_BETWEEN_SYLLABLES, wlen=PER_SECOND)
        self.syllables += int(voiced[peaks].sum())
        for start, stop in stretches(_holding_the_floor(own, theirs, loud)):
            if len(sounds := stretches(heard[start:stop])):
                gaps = (sounds[1:, 0] - sounds[:-1, 1]) / PER_SECOND
                self.pauses += gaps[gaps >= self.shortest_pause].tolist()
                self.seconds += (sounds[-1, 1] - sounds[0, 0]) / PER_SECOND
        return _trimmed(questions, audible(level, theirs & ~own)), _trimmed(answers, loud)


def _is_held(level: np.ndarray, heard: np.ndarray, voiced: np.ndarray) -> bool:
    """Whether it is one sound that is kept up, such as a vowel. That has no syllables, and a gap in it is a breath."""
    step = _FRAMES_BETWEEN_SYLLABLES
    changes = abs(level[step:] - level[:-step])[heard[step:] & heard[:-step]]
    most = _WAVERING if voiced.sum() >= _ALL_VOICED * heard.sum() else _STEADY
    longest = np.diff(stretches(heard)).max()
    return bool(longest >= _SHORTEST_HELD * PER_SECOND and np.median(changes) < most)


def spans_of(turns: tuple[Turn, ...], role: Role) -> list[Span]:
    timed = ((turn.start, turn.end) for turn in turns if turn.role == role)
    return sorted((start, end) for start, end in timed if start is not None and end is not None and end > start)


def _holding_the_floor(own: np.ndarray, theirs: np.ndarray, loud: np.ndarray) -> np.ndarray:
    """The participant's turns, and the gaps between them in which nobody else speaks."""
    floor = own.copy()
    for start, stop in stretches(~own):
        # Where a transcript leaves the interviewer out, a sound in the gap may be theirs.
        others = theirs if theirs.any() else loud
        floor[start:stop] = stop - start <= _LONGEST_GAP * PER_SECOND and not others[start:stop].any()
    return floor & ~theirs


def _trimmed(spans: list[Span], heard: np.ndarray) -> list[Span]:
    trimmed = []
    for start, end in spans:
        sounds = frame_at(start) + np.flatnonzero(heard[frame_at(start) : frame_at(end)])
        trimmed.append((sounds[0] / PER_SECOND, (sounds[-1] + 1) / PER_SECOND) if len(sounds) else (start, end))
    return trimmed


def _latencies(questions: list[Span], answers: list[Span]) -> list[float]:
    """The gap at each handing of the floor to the participant. A murmur within the other's turn does not take it."""
    waits, until, was_asked = [], -np.inf, False
    for start, end, is_question in sorted([(*span, True) for span in questions] + [(*span, False) for span in answers]):
        if end > until:
            waits += [start - until] if was_asked and not is_question else []
            until, was_asked = end, is_question
    return waits
