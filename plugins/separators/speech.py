"""Where there is speech, and how it becomes turns."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from ...core import SAMPLE_RATE, Turn

Span = tuple[float, float]
_DETECTION = VadOptions(threshold=0.4, min_speech_duration_ms=150, min_silence_duration_ms=150, speech_pad_ms=60)
_LONGEST_PAUSE = 1.5
_MARGIN = 0.25


def speech_spans(samples: np.ndarray) -> list[Span]:
    return [(s["start"] / SAMPLE_RATE, s["end"] / SAMPLE_RATE) for s in get_speech_timestamps(samples, _DETECTION)]


def as_turns(stretches: Iterable[tuple[float, float, int]], seconds: float) -> list[Turn]:
    """From (start, end, speaker). Whoever speaks longest is taken as the participant."""
    joined: list[list[float]] = []
    for start, end, speaker in sorted(stretches):
        if joined and joined[-1][2] == speaker and start - joined[-1][1] <= _LONGEST_PAUSE:
            joined[-1][1] = max(end, joined[-1][1])
        else:
            joined.append([start, end, speaker])
    most = max((0, 1), key=lambda speaker: sum(end - start for start, end, own in joined if own == speaker))
    return [
        Turn(
            round(start - _room(start, joined[at - 1][1] if at else -start), 3),
            round(end + _room(joined[at + 1][0] if at + 1 < len(joined) else 2 * seconds - end, end), 3),
            "participant" if speaker == most else "interviewer",
        )
        for at, (start, end, speaker) in enumerate(joined)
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
