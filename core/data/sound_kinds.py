"""Whether a sound is speech, a held voice, or neither."""

from collections.abc import Iterator
from statistics import median_low
from typing import Literal

import numpy as np

from .audio import SAMPLE_RATE
from .stream import Samples, slices

Sound = Literal["silence", "speech", "a held voice", "other sound"]

# 60 decibels under full scale.
_SILENCE = 1e-3
# Silero's model judges frames of this many samples, and a block is a whole number of them.
_FRAME = 512
_BLOCK = 960 * _FRAME
# A knock or a note can pass for speech for a moment, and a long recording has many of those.
_LEAST_SECONDS, _LEAST_SHARE = 0.3, 0.02
_SHORTEST_PERIOD, _LONGEST_PERIOD, _WINDOW = SAMPLE_RATE // 500, SAMPLE_RATE // 60, 2 * _FRAME
_PERIODIC = 0.7
# In octaves. A held voice stays near one pitch, and yet moves from frame to frame, as a machine does not.
_MOST_DRIFT, _LEAST_WAVER = 0.12, 0.001
# It also keeps turning up and down, where a siren glides.
_LEAST_TURNING = 0.15
_LEAST_HELD_SECONDS, _MOSTLY_HELD = 0.4, 0.7


def has_speech(samples: Samples) -> bool:
    """By Silero's detector, which comes with faster-whisper. It stops as soon as it has heard enough."""
    from faster_whisper.vad import get_vad_model

    missing = max(_LEAST_SECONDS * SAMPLE_RATE, _LEAST_SHARE * len(samples))
    for block in _audible(samples):
        missing -= _FRAME * (get_vad_model()(np.pad(block, (0, -len(block) % _FRAME))) > 0.5).sum()
        if missing <= 0:
            return True
    return False


def kind_of(samples: Samples) -> Sound:
    """The detector takes some held vowels for speech and misses others, so they are looked for first."""
    if (first := next(_audible(samples), None)) is None:
        return "silence"
    if (held := _held_share(first)) < _MOSTLY_HELD and has_speech(samples):
        return "speech"
    # A disordered voice may hold its pitch for only a part of the vowel.
    return "a held voice" if held else "other sound"


def _audible(samples: Samples) -> Iterator[np.ndarray]:
    """At one level, since the detector errs more on what is faint."""
    for part in slices(len(samples), _BLOCK):
        if (peak := np.abs(block := samples[part]).max(initial=0)) >= _SILENCE:
            yield (block * (0.5 / peak)).astype(np.float32)


def _held_share(samples: np.ndarray) -> float:
    """How much of what is loud in it has a pitch that stays, and yet wavers. Too short a stretch counts for nothing."""
    fewest = _LEAST_HELD_SECONDS * SAMPLE_RATE / _FRAME
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, (0, _WINDOW)), _WINDOW)[::_FRAME]
    loudness = frames.std(axis=1)
    periods, clarity = _periods(frames[loudness >= loudness.max() / 10])
    octaves, is_clear = np.log2(periods), clarity > _PERIODIC
    if is_clear.sum() < fewest:
        return 0
    # The second harmonic of an /i/ is often taken for its pitch, so whole octaves do not count.
    drift = (octaves - median_low(octaves[is_clear]) + 0.5) % 1 - 0.5
    is_held = is_clear & (np.abs(drift) < _MOST_DRIFT)
    moves = np.diff(drift)[is_held[1:] & is_held[:-1]]
    if len(moves) < fewest or np.median(np.abs(moves)) < _LEAST_WAVER:
        return 0
    return len(moves) / len(periods) if np.mean(moves[1:] * moves[:-1] < 0) > _LEAST_TURNING else 0


def _periods(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's period in samples, and how well the frame repeats after it."""
    taper = np.hanning(_WINDOW)
    echo, own = (
        np.fft.irfft(np.abs(np.fft.rfft(rows, 2 * _WINDOW)) ** 2)[:, : _LONGEST_PERIOD + 2]
        for rows in ((frames - frames.mean(axis=1, keepdims=True)) * taper, taper[None])
    )
    echo /= (echo[:, :1] + 1e-12) * own / own[0, 0]
    lags = np.arange(_SHORTEST_PERIOD, _LONGEST_PERIOD)
    is_peak = (echo[:, lags] > echo[:, lags - 1]) & (echo[:, lags] >= echo[:, lags + 1])
    # Twice the period fits nearly as well, so shorter ones are favoured.
    best = lags[np.where(is_peak, echo[:, lags] - 0.08 * np.log2(lags), -np.inf).argmax(axis=1)]
    before, at, after = (echo[np.arange(len(echo)), best + step] for step in (-1, 0, 1))
    shift = ((after - before) / (2 * (2 * at - before - after) + 1e-12)).clip(-0.5, 0.5)
    return best + shift, at * is_peak.any(axis=1)
