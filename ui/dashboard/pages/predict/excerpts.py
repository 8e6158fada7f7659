"""A little of each role's sound in a recording that is in no corpus, for a page to hold and play."""

import base64
import io
from collections.abc import Sequence

import numpy as np
import soundfile

from .....core import SAMPLE_RATE, Recording

_MOST_SAMPLES = 20 * SAMPLE_RATE


def excerpts(recordings: Sequence[Recording]) -> dict[str, str]:
    """The start of what each role says, as an address that holds the sound itself."""
    heard: dict[str, np.ndarray] = {}
    for recording in recordings:
        samples = recording.audio.stream() if recording.audio else np.zeros(0, np.float32)
        for turn in recording.turns:
            if turn.start is not None and turn.end is not None:
                before, start = heard.get(turn.role, samples[:0]), max(0, int(turn.start * SAMPLE_RATE))
                if (stop := min(int(turn.end * SAMPLE_RATE), start + _MOST_SAMPLES - len(before))) > start:
                    heard[turn.role] = np.concatenate([before, samples[start:stop]])
    return {role: _address(heard[role]) for role in sorted(heard, reverse=True) if len(heard[role])}


def _address(samples: np.ndarray) -> str:
    soundfile.write(file := io.BytesIO(), samples.clip(-1, 1), SAMPLE_RATE, "PCM_16", format="WAV")
    return f"data:audio/wav;base64,{base64.b64encode(file.getvalue()).decode()}"
