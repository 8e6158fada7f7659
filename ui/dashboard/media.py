"""Serves a recording's sound and spectrogram. No copy of it is ever written."""

import io
import re
import threading
import wave
from functools import lru_cache
from pathlib import Path

import numpy as np
from fastapi import APIRouter, Header, Response
from fastapi.responses import FileResponse

from ...core import SAMPLE_RATE, AudioFile, UserError
from ...core.catalogue import corpus_by_id, load_person
from ...core.lab import Lab

_PRIVATE = {"Cache-Control": "no-store"}
# Browsers play these themselves, and decoding half an hour of them here would take seconds.
_PLAYED_BY_ALL, _OGG = (".flac", ".mp3"), (".opus", ".ogg")
# Safari plays Ogg only from macOS 15.4, and does not tell which macOS it runs on.
_PLAYS_OGG = re.compile("Chrome/|Firefox/")
_BYTES_PER_REPLY, _HEADER_BYTES = 4 << 20, 44
_FRAME, _COLUMNS, _DECIBELS = 256, 1600, 70
_decoding = threading.Lock()


def routes(lab: Lab) -> APIRouter:
    router = APIRouter(prefix="/media")

    def audio_of(corpus: int, participant: str, recording: int) -> AudioFile:
        recordings = load_person(lab.workspace, corpus_by_id(lab.workspace, corpus).id, participant).recordings
        if recording not in range(len(recordings)) or not (audio := recordings[recording].audio):
            raise UserError(f"{participant} has no such audio.")
        return audio

    @router.get("/sound")
    def sound(
        corpus: int, participant: str, recording: int, range: str = Header(""), user_agent: str = Header("")
    ) -> Response:
        audio = audio_of(corpus, participant, recording)
        playable = _PLAYED_BY_ALL + _OGG if _PLAYS_OGG.search(user_agent) else _PLAYED_BY_ALL
        if not audio.member and not audio.repairs and Path(audio.path).suffix.lower() in playable:
            return FileResponse(audio.path, headers=_PRIVATE)
        content, wanted = _wav(audio), re.fullmatch(r"bytes=(\d+)-(\d*)", range)
        if not wanted:
            return Response(content, media_type="audio/wav", headers=_PRIVATE)
        first = int(wanted[1])
        last = min(int(wanted[2] or first + _BYTES_PER_REPLY), len(content) - 1)
        headers = {**_PRIVATE, "Accept-Ranges": "bytes", "Content-Range": f"bytes {first}-{last}/{len(content)}"}
        return Response(content[first : last + 1], 206, headers, "audio/wav")

    @router.get("/spectrogram")
    def spectrogram(corpus: int, participant: str, recording: int) -> Response:
        samples = np.frombuffer(_wav(audio_of(corpus, participant, recording)), "<i2", offset=_HEADER_BYTES)
        return Response(_picture(samples), media_type="image/png", headers=_PRIVATE)

    return router


def _wav(audio: AudioFile) -> memoryview:
    # The player and the spectrogram ask at the same moment, and the second should wait for the first.
    with _decoding:
        return _decoded(audio)


@lru_cache(maxsize=3)
def _decoded(audio: AudioFile) -> memoryview:
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for piece in audio.pieces(60 * SAMPLE_RATE):
            sound.writeframes((piece.mean(axis=0).clip(-1, 1) * 32767).astype(np.int16).tobytes())
    return file.getbuffer().toreadonly()


def _picture(samples: np.ndarray) -> bytes:
    """Loudness as opacity, so that one picture suits the light theme and the dark."""
    from PIL import Image

    places = np.linspace(0, len(samples), 4 * _COLUMNS).astype(int)[:, None] + np.arange(_FRAME) - _FRAME // 2
    chosen = samples.take(places, mode="clip") * np.hanning(_FRAME)
    decibels = 10 * np.log10((np.abs(np.fft.rfft(chosen)) ** 2).reshape(_COLUMNS, 4, -1).mean(axis=1) + 1)
    opacity = (1 + (decibels - decibels.max()) / _DECIBELS).clip(0, 1).T[::-1] ** 1.5 * (decibels.max() > 0)
    picture, file = Image.new("RGB", opacity.shape[::-1], "#2b8cbe"), io.BytesIO()
    picture.putalpha(Image.fromarray((opacity * 255).astype(np.uint8)))
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()
