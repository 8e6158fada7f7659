"""Whisper always hears 30 seconds, so short turns are packed together and the words aligned back to their turns."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import platformdirs
import torch
from faster_whisper import BatchedInferencePipeline, WhisperModel
from faster_whisper.vad import VadOptions, get_speech_timestamps
from filelock import FileLock

from ...core import SAMPLE_RATE, Pretrained, Turn, UserError, device

_WINDOW = 29 * SAMPLE_RATE
_GAP = SAMPLE_RATE // 2
# Lenient, because its only job is to keep Whisper from inventing words in silence.
_DETECTION = VadOptions(threshold=0.25, max_speech_duration_s=28, min_silence_duration_ms=500, speech_pad_ms=200)


@dataclass(frozen=True)
class _Placement:
    piece: int
    start: int
    end: int


def load_pipeline(model: Pretrained) -> BatchedInferencePipeline:
    place, precision = ("cuda", "float16") if device().type == "cuda" else ("cpu", "int8")
    network = WhisperModel(str(_converted(model)), place, compute_type=precision, cpu_threads=torch.get_num_threads())
    return BatchedInferencePipeline(network)


def speech_pieces(clip: np.ndarray) -> list[np.ndarray]:
    """Nothing for silence, the clip itself if it fits a window, and otherwise its stretches of speech."""
    spans = get_speech_timestamps(clip, _DETECTION) if len(clip) else []
    if spans and len(clip) <= _WINDOW:
        return [clip]
    return [clip[span["start"] : span["end"]] for span in spans]


def transcribe_packed(
    pipeline: BatchedInferencePipeline, samples: np.ndarray, turns: Sequence[Turn], language: str | None, beams: int
) -> list[str]:
    owners = [(index, piece) for index, turn in enumerate(turns) for piece in speech_pieces(turn.cut(samples))]
    pieces = dict(enumerate(piece for _, piece in owners))
    heard: dict[int, str] = {}
    # Whisper sometimes skips speech or stops early in a window. What got no words is packed again, and at last alone.
    for window in (_WINDOW, _WINDOW, 0):
        if pieces:
            words, language = _hear(pipeline, *_pack(pieces, window), language, beams)
            heard |= words
            pieces = {key: piece for key, piece in pieces.items() if key not in words}
    texts = [""] * len(turns)
    for key, (turn, _) in enumerate(owners):
        texts[turn] += heard.get(key, "")
    return [text.strip() for text in texts]


def _hear(
    pipeline: BatchedInferencePipeline,
    signal: np.ndarray,
    windows: list[list[_Placement]],
    language: str | None,
    beams: int,
) -> tuple[dict[int, str], str]:
    """The words of each piece that got any, and the language."""
    texts: dict[int, str] = {}
    pipeline.last_speech_timestamp = 0.0
    segments, found = pipeline.transcribe(
        signal,
        language=language,
        beam_size=beams,
        word_timestamps=True,
        without_timestamps=False,  # Writing timestamps makes it skip less.
        clip_timestamps=[{"start": w[0].start / SAMPLE_RATE, "end": w[-1].end / SAMPLE_RATE} for w in windows],
    )
    starts = np.array([window[0].start for window in windows])
    for segment in segments:
        window = windows[np.abs(starts - segment.seek * SAMPLE_RATE / 100).argmin()]
        for word in segment.words or []:
            # A word's start stretches back over the pause before it, so its end says more about where it lies.
            moment = max(word.start, word.end - 0.15) * SAMPLE_RATE
            nearest = min(window, key=lambda placed: max(placed.start - moment, moment - placed.end))
            texts[nearest.piece] = texts.get(nearest.piece, "") + word.word
    return texts, found.language


def _pack(pieces: dict[int, np.ndarray], window: int) -> tuple[np.ndarray, list[list[_Placement]]]:
    signal = np.zeros(sum(len(piece) + _GAP for piece in pieces.values()), dtype=np.float32)
    windows: list[list[_Placement]] = []
    start = 0
    for key, piece in pieces.items():
        placed = _Placement(key, start, start + len(piece))
        signal[placed.start : placed.end] = piece
        if not windows or placed.end - windows[-1][0].start > window:
            windows.append([])
        windows[-1].append(placed)
        start = placed.end + _GAP
    return signal, windows


def _converted(model: Pretrained) -> Path:
    """CTranslate2's form of the model, made once and kept in the user's cache folder."""
    from ctranslate2.converters import TransformersConverter

    source = model.folder()
    if not (source / "tokenizer.json").exists() or "Whisper" not in (source / "config.json").read_text():
        raise UserError(
            f"{model.name} is not a Whisper model with a tokenizer.json; name one such as openai/whisper-base."
        )
    folder = (
        platformdirs.user_cache_path("ablatory", appauthor=False, ensure_exists=True) / f"whisper-{model.revision()}"
    )
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            partial = tempfile.mkdtemp(dir=folder.parent)
            try:
                files = ["tokenizer.json", "preprocessor_config.json"]
                TransformersConverter(os.fspath(source), copy_files=files).convert(
                    partial, quantization="float16", force=True
                )
                Path(partial).rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder
