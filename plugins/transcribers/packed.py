"""Whisper always hears 30 seconds, so short turns are packed together and the words aligned back to their turns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from faster_whisper import BatchedInferencePipeline
from faster_whisper.transcribe import get_compression_ratio
from faster_whisper.vad import VadOptions, get_speech_timestamps

from ...core import SAMPLE_RATE, Pretrained, Turn, device
from ...core.compute import Budget, has_fast_product, side_by_side
from .loading import load_whisper

# Decoding is a chain of small steps, so two batches on half of the cores each are faster than one on all of them.
_WORKERS = 2
_WINDOW = 29 * SAMPLE_RATE
_GAP = int(0.3 * SAMPLE_RATE)
_SHORTEST_REST = SAMPLE_RATE
# Whisper's own sign that it has fallen into a loop: text that compresses this well.
_LOOP_COMPRESSION = 2.4
# Lenient, because its only job is to keep Whisper from inventing words in silence.
_DETECTION = VadOptions(threshold=0.25, max_speech_duration_s=28, min_silence_duration_ms=500, speech_pad_ms=200)


@dataclass(frozen=True)
class _Placement:
    piece: int
    start: int
    end: int


Pieces = dict[int, np.ndarray]
Window = list[_Placement]


@dataclass(frozen=True)
class _Heard:
    """`until` is the sample of the piece at which Whisper stopped, if it went on to no later piece of the window."""

    text: str
    until: int | None


def speech_pieces(clip: np.ndarray) -> list[np.ndarray]:
    """Nothing for silence, all of the speech if it fits a window, and otherwise its stretches."""
    spans = get_speech_timestamps(clip, _DETECTION) if len(clip) else []
    if spans and spans[-1]["end"] - spans[0]["start"] <= _WINDOW:
        return [clip[spans[0]["start"] : spans[-1]["end"]]]
    return [clip[span["start"] : span["end"]] for span in spans]


def _unheard(piece: np.ndarray, heard: _Heard | None) -> np.ndarray | None:
    """The piece, or the end of it, that holds speech and got no words."""
    if not heard:
        return piece
    rest = piece[:0] if heard.until is None else piece[heard.until :]
    return rest if len(rest) > _SHORTEST_REST and sum(map(len, speech_pieces(rest))) > _SHORTEST_REST else None


class PackedWhisper:
    def __init__(self, model: Pretrained, beams: int) -> None:
        self._network, self._beams = load_whisper(model, _WORKERS), beams
        self._windows_at_once = Budget(on_cpu=4, per_gigabyte=1)
        if device().type == "cpu" and has_fast_product(torch.empty(0, dtype=torch.bfloat16)):
            from .narrow_encoder import NarrowEncoder

            vars(self._network)["encode"] = NarrowEncoder(model)

    def transcribe(self, samples: np.ndarray, turns: Sequence[Turn], language: str | None) -> list[str]:
        owners = [(index, piece) for index, turn in enumerate(turns) for piece in speech_pieces(turn.cut(samples))]
        pieces = dict(enumerate(piece for _, piece in owners))
        texts = dict.fromkeys(pieces, "")
        # Whisper skips speech, loops, and leaves a window's last sentence out. That is packed again, and at last alone.
        for longest in (_WINDOW, _WINDOW, 0):
            if pieces:
                windows = _pack(pieces, longest)
                language = language or self._language_of(_signal(pieces, windows[:1]))
                heard = self._windows_at_once.attempt(partial(self._hear_all, pieces, windows, language))
                if longest:
                    heard = {k: own for k, own in heard.items() if get_compression_ratio(own.text) < _LOOP_COMPRESSION}
                texts |= {key: texts[key] + own.text for key, own in heard.items()}
                pieces = {k: rest for k, piece in pieces.items() if (rest := _unheard(piece, heard.get(k))) is not None}
        by_turn = [""] * len(turns)
        for key, (turn, _) in enumerate(owners):
            by_turn[turn] += texts[key]
        return [text.strip() for text in by_turn]

    def _language_of(self, signal: np.ndarray) -> str:
        return self._network.detect_language(signal)[0] if self._network.model.is_multilingual else "en"

    def _hear_all(self, pieces: Pieces, windows: list[Window], language: str, most: int) -> dict[int, _Heard]:
        workers = self._network.model.num_workers
        size = min(most, math.ceil(len(windows) / workers))
        batches = [windows[first : first + size] for first in range(0, len(windows), size)]
        results = side_by_side(lambda batch: self._hear(pieces, batch, language), batches)
        return {key: own for heard in results for key, own in heard.items()}

    def _hear(self, pieces: Pieces, windows: list[Window], language: str) -> dict[int, _Heard]:
        """The words of each piece that got any."""
        origin, heard = windows[0][0].start, dict[int, _Heard]()
        starts, ends = (np.array([(w[0].start, w[-1].end) for w in windows]).T - origin) / SAMPLE_RATE
        segments, _ = BatchedInferencePipeline(self._network).transcribe(
            _signal(pieces, windows),
            language=language,
            beam_size=self._beams,
            batch_size=len(windows),
            word_timestamps=True,
            without_timestamps=False,  # Writing timestamps makes it skip less.
            clip_timestamps=[{"start": start, "end": end} for start, end in zip(starts, ends, strict=True)],
        )
        for segment in segments:
            window = windows[np.abs(starts - segment.seek / 100).argmin()]
            for word in segment.words or []:
                # A word's start stretches back over the pause before it, so its end says more about where it lies.
                moment = origin + max(word.start, word.end - 0.15) * SAMPLE_RATE
                nearest = min(window, key=lambda placed: max(placed.start - moment, moment - placed.end))
                before = heard[nearest.piece].text if nearest.piece in heard else ""
                until = max(0, round(origin + word.end * SAMPLE_RATE - nearest.start))
                heard[nearest.piece] = _Heard(before + word.word, until)
        for window in windows:
            for key in [placed.piece for placed in window if placed.piece in heard][:-1]:
                heard[key] = replace(heard[key], until=None)
        return heard


def _pack(pieces: Pieces, longest: int) -> list[Window]:
    windows: list[Window] = []
    start = 0
    for key, piece in pieces.items():
        placed = _Placement(key, start, start + len(piece))
        if not windows or placed.end - windows[-1][0].start > longest:
            windows.append([])
        windows[-1].append(placed)
        start = placed.end + _GAP
    return windows


def _signal(pieces: Pieces, windows: list[Window]) -> np.ndarray:
    return np.concatenate([np.pad(pieces[placed.piece], (0, _GAP)) for window in windows for placed in window])
