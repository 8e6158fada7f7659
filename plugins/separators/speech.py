"""Where there is speech, and how it becomes turns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...core import SAMPLE_RATE, AudioFile, Turn

Span = tuple[float, float]
# A start, an end and a speaker's number.
Stretch = tuple[float, float, int]
_PIECE_SECONDS = 240
_LONGEST_PAUSE = 1.5
_MARGIN = 0.25


@dataclass
class Sound:
    """A recording that is gone through a few minutes at a time. Its speech is looked for only once."""

    pieces: Callable[[int], Iterator[np.ndarray]]
    seconds: float
    _spans: list[list[Span]] = field(default_factory=list)

    @classmethod
    def of_file(cls, audio: AudioFile) -> "Sound":
        return cls(audio.pieces, audio.seconds)

    @classmethod
    def of_array(cls, channels: np.ndarray) -> "Sound":
        length = channels.shape[1]
        return cls(
            lambda size: (channels[:, at : at + size] for at in range(0, length or 1, size)), length / SAMPLE_RATE
        )

    @cached_property
    def channel_count(self) -> int:
        return len(next(self.pieces(SAMPLE_RATE), ()))

    def with_speech(self) -> Iterator[tuple[float, np.ndarray, list[Span]]]:
        """Each piece that has any: when it starts, its channels, and its speech in seconds from that start."""
        for at, channels in enumerate(self.pieces(_PIECE_SECONDS * SAMPLE_RATE)):
            if at == len(self._spans):
                self._spans.append(speech_spans(channels.mean(axis=0)))
            if self._spans[at]:
                yield at * _PIECE_SECONDS, channels, self._spans[at]

    def speech(self) -> list[Span]:
        return [(offset + start, offset + end) for offset, _, spans in self.with_speech() for start, end in spans]


def speech_spans(samples: np.ndarray) -> list[Span]:
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(threshold=0.4, min_speech_duration_ms=150, min_silence_duration_ms=150, speech_pad_ms=60)
    return [(s["start"] / SAMPLE_RATE, s["end"] / SAMPLE_RATE) for s in get_speech_timestamps(samples, options)]


def as_turns(stretches: Iterable[Stretch], seconds: float) -> list[Turn]:
    """Of two speakers, whoever speaks longest is taken as the participant."""
    turns = joined(stretches, seconds)
    most = max((0, 1), key=lambda speaker: sum(end - start for start, end, own in turns if own == speaker))
    return [Turn(start, end, "participant" if speaker == most else "interviewer") for start, end, speaker in turns]


def joined(stretches: Iterable[Stretch], seconds: float) -> list[Stretch]:
    """Someone's turn goes on over short pauses, until another speaks."""
    turns: list[Stretch] = []
    for start, end, speaker in sorted(stretches):
        if turns and turns[-1][2] == speaker and start - turns[-1][1] <= _LONGEST_PAUSE:
            turns[-1] = (turns[-1][0], max(end, turns[-1][1]), speaker)
        else:
            turns.append((start, end, speaker))
    return [
        (
            round(start - _room(start, turns[at - 1][1] if at else -start), 3),
            round(end + _room(turns[at + 1][0] if at + 1 < len(turns) else 2 * seconds - end, end), 3),
            speaker,
        )
        for at, (start, end, speaker) in enumerate(turns)
    ]


def cut_up(spans: Sequence[Span], length: float) -> list[Span]:
    """Into even pieces of about this many seconds."""
    pieces = []
    for start, end in spans:
        edges = np.linspace(start, end, max(1, round((end - start) / length)) + 1).tolist()
        pieces += pairwise(edges)
    return pieces


def _room(later: float, earlier: float) -> float:
    """Faint first and last sounds escape detection, so a turn takes a little of the pause beside it."""
    return min(_MARGIN, max(0.0, later - earlier) / 2)
