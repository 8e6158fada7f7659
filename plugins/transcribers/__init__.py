"""Where a turn's words come from."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import Field

from ...core import (
    Languages,
    Pretrained,
    Recording,
    Samples,
    Transcriber,
    Turn,
    UnreadableError,
    device,
    hardware,
    text_of,
)
from .sections import in_sections

if TYPE_CHECKING:
    from .packed import PackedWhisper


class CorpusText(Transcriber):
    """Only the corpus's own text. People without any are left out, and listed."""

    name = "corpus"

    def applies_to(self, recording: Recording) -> bool:
        return False

    def transcribe(self, samples: np.ndarray, turns: Sequence[Turn], language: str | None) -> Sequence[str]:
        return [turn.text for turn in turns]


class _SpeechRecogniser(Transcriber):
    takes_streams = True

    model: str = "openai/whisper-base"
    """A hub name or a folder."""
    language: str | None = None
    """A code such as `en`. Empty means the corpus's language where that is known, and otherwise detection."""

    def applies_to(self, recording: Recording) -> bool:
        return recording.audio is not None and all(turn.start is not None for turn in recording.turns)

    def for_languages(self, languages: Languages) -> Self:
        # Such a model ignores the language that it is given, and writes English.
        if re.search(r"\.en(\.pt|@.+)?$", self.model) and self.language != "en":
            for code in (code for code in languages.codes if code != "en"):
                raise UnreadableError(self.model, code, "give the transcriber a model whose name does not end in .en")
        return self


class Whisper(_SpeechRecogniser):
    """Whisper on every recording, through CTranslate2, with short turns packed into 30-second windows."""

    name = "whisper"
    version = 2

    beams: int = Field(default=1, ge=1)
    """Width of the beam search. 1 is greedy."""

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(self.model)]

    def identity(self) -> Any:
        # It computes in 8 bits on a CPU and in float16 on CUDA.
        with self.placed():
            return [super().identity(), "float16"] if hardware().kind == "cuda" else super().identity()

    @cached_property
    def _packed(self) -> "PackedWhisper":
        from .packed import PackedWhisper

        return PackedWhisper(Pretrained(self.model), self.beams)

    def transcribe(self, samples: Samples, turns: Sequence[Turn], language: str | None) -> Sequence[str]:
        return in_sections(partial(self._packed.transcribe, language=self.language or language), samples, turns)


class CorpusTextOrWhisper(Whisper):
    """The corpus's own text where it has any, and Whisper for the other recordings."""

    name = "auto"

    def applies_to(self, recording: Recording) -> bool:
        return super().applies_to(recording) and not text_of(recording.turns)


class OpenAIWhisper(_SpeechRecogniser):
    """OpenAI's own package and checkpoints, one turn at a time. Slower, and the reference for the packed route."""

    name = "openai-whisper"

    model: str = "base"
    """A checkpoint's name, such as `large`, or a .pt file. The package downloads a named one on first use."""

    def identity(self) -> Any:
        file = Path(self.model).expanduser()
        stamp = file.is_file() and (file.stat().st_size, file.stat().st_mtime)
        return [super().identity(), stamp, *["float16"] * (hardware().kind == "cuda")]

    @cached_property
    def _network(self) -> Any:
        import whisper

        # Its sparse alignment heads cannot be moved to MPS.
        place = "cuda" if device().type == "cuda" else "cpu"
        return whisper.load_model(str(Path(self.model.removeprefix("openai/whisper-")).expanduser()), place)

    def transcribe(self, samples: Samples, turns: Sequence[Turn], language: str | None) -> Sequence[str]:
        from .packed import speech_pieces

        options = {"language": self.language or language, "fp16": device().type == "cuda", "temperature": 0.0}
        clips = (turn.cut(samples) for turn in turns)
        return [self._network.transcribe(c, **options)["text"].strip() if speech_pieces(c) else "" for c in clips]
