"""Turns an example into CIEDep-Net's inputs, with statistics from the training people alone."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from ....core import Example, UserError
from . import CIEDepNet


class InputMaker:
    def __init__(self, options: CIEDepNet, training: Sequence[Example]) -> None:
        self._options = options
        raw = [self._raw(example) for example in training]
        self._means, self._scales = {}, {}
        for name in dict.fromkeys(name for inputs in raw for name in inputs):
            rows = np.concatenate([inputs[name] for inputs in raw if name in inputs])
            self._means[name] = rows.mean(axis=0, keepdims=True, dtype=np.float64).astype(np.float32)
            if options.standardise in ("all", name):
                spread = rows.std(axis=0)
                self._scales[name] = np.where(spread > 1e-8, spread, 1)
        self.widths = {name: mean.shape[1] for name, mean in self._means.items()}
        if training[0].assessment:
            for name in ("score", "summary"):
                if getattr(options, name) and name not in self.widths:
                    raise UserError(f"The language model gave no {name} for anyone in a fold; use a larger model.")

    def __call__(self, example: Example) -> dict[str, torch.Tensor]:
        raw, inputs = self._raw(example), {}
        for name, mean in self._means.items():
            values = raw.get(name, mean)
            inputs[name] = torch.from_numpy((values - mean) / self._scales[name] if name in self._scales else values)
        if "mel" in inputs and "ssl" in inputs and len(inputs["mel"]) != len(inputs["ssl"]):
            # Fusion is step by step, so features with another window length are averaged onto the mel steps.
            inputs["ssl"] = functional.adaptive_avg_pool1d(inputs["ssl"].T, len(inputs["mel"])).T
        return inputs

    def _raw(self, example: Example) -> dict[str, np.ndarray]:
        raw = dict(example.features)
        if "summary" in raw:
            raw["summary"] = raw["summary"].mean(axis=0, keepdims=True)
        if self._options.score and example.assessment and example.assessment.score is not None:
            raw["score"] = np.full((1, 1), example.assessment.score, dtype=np.float32)
        return raw
