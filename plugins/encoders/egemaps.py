"""eGeMAPS. openSMILE's licence is for research only, so it is an extra."""

import importlib.util
from functools import cached_property
from typing import Any

import numpy as np

from ...core import SAMPLE_RATE, AudioEncoder, UserError


class EGeMaps(AudioEncoder):
    """openSMILE's 88 eGeMAPS v02 functionals of the recording."""

    name = "egemaps"

    def check(self) -> None:
        if not importlib.util.find_spec("opensmile"):
            raise UserError(
                "eGeMAPS needs openSMILE, which is for research only; run `pip install opensmile` in .venv."
            )

    @cached_property
    def _extractor(self) -> Any:
        opensmile = importlib.import_module("opensmile")
        return opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)

    def encode(self, samples: np.ndarray) -> np.ndarray:
        # It gives nothing for less than a tenth of a second.
        padded = np.pad(samples, (0, max(0, SAMPLE_RATE // 10 - len(samples))))
        return self._extractor.process_signal(padded, SAMPLE_RATE).to_numpy()
