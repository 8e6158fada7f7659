"""Turns an example into CIEDep-Net's inputs, with statistics from the training people alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from ....core import Example, UserError
from . import CIEDepNet


@dataclass(frozen=True)
class InputMaker:
    """`means` has every input, and stands in for one that a person lacks. Only those in `scales` are standardised."""

    options: CIEDepNet
    means: dict[str, np.ndarray]
    scales: dict[str, np.ndarray]

    @classmethod
    def learn(cls, options: CIEDepNet, training: Sequence[Example]) -> "InputMaker":
        raw, means, scales = [_raw(options, example) for example in training], {}, {}
        for name in dict.fromkeys(name for inputs in raw for name in inputs):
            rows = np.concatenate([inputs[name] for inputs in raw if name in inputs])
            means[name] = rows.mean(axis=0, keepdims=True, dtype=np.float64).astype(np.float32)
            if options.standardise in ("all", name):
                spread = rows.std(axis=0)
                scales[name] = np.where(spread > 1e-6, spread, 1)
        for name in ("score", "summary"):
            if training[0].assessment and getattr(options, name) and name not in means:
                raise UserError(f"The language model gave no {name} for anyone in a fold; use a larger model.")
        return cls(options, means, scales)

    @property
    def widths(self) -> dict[str, int]:
        return {name: mean.shape[1] for name, mean in self.means.items()}

    def __call__(self, example: Example) -> dict[str, torch.Tensor]:
        raw, inputs = _raw(self.options, example), {}
        for name, mean in self.means.items():
            values = raw.get(name, mean)
            inputs[name] = torch.tensor((values - mean) / self.scales[name] if name in self.scales else values).float()
        if "mel" in inputs and "ssl" in inputs and len(inputs["mel"]) != len(inputs["ssl"]):
            # Fusion is step by step, so features with another window length are averaged onto the mel steps.
            inputs["ssl"] = functional.adaptive_avg_pool1d(inputs["ssl"].T, len(inputs["mel"])).T
        return inputs


def _raw(options: CIEDepNet, example: Example) -> dict[str, np.ndarray]:
    raw = dict(example.features)
    if "summary" in raw:
        raw["summary"] = raw["summary"].mean(axis=0, keepdims=True)
    if options.score and example.assessment and example.assessment.score is not None:
        raw["score"] = np.full((1, 1), example.assessment.score, dtype=np.float32)
    return raw
