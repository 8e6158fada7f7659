"""The base of encoders that give one vector for each window of speech."""

from abc import abstractmethod

import numpy as np
from pydantic import Field

from ...core import SAMPLE_RATE, AudioEncoder

_HOP_SHARE = 0.75
_FEWEST_SAMPLES = 800


class WindowedEncoder(AudioEncoder):
    window: float = Field(default=4.0, ge=0.1, le=60)
    """Seconds of speech in each step. Windows overlap by a quarter."""

    @abstractmethod
    def encode_windows(self, windows: list[np.ndarray]) -> np.ndarray:
        """A row for each window. They are all of one length."""

    def encode(self, samples: np.ndarray) -> np.ndarray:
        return self.encode_windows(cut_windows(samples, round(self.window * SAMPLE_RATE)))


def cut_windows(samples: np.ndarray, length: int) -> list[np.ndarray]:
    """Nothing is cut off and no silence is averaged in: the last window ends with the speech, however short that is."""
    if len(samples) <= length:
        return [np.pad(samples, (0, max(0, _FEWEST_SAMPLES - len(samples))))]
    last = len(samples) - length
    return [samples[start : start + length] for start in [*range(0, last, int(length * _HOP_SHARE)), last]]
