"""Turns one recording into the network's inputs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch

from ....core import Example, text_of
from ....core.training import Inputs
from ...encoders.siglip import SigLip
from ...pictures import open_picture
from . import InvaCogni
from .augmentation import alter_picture
from .network import FineTuned, Network


@dataclass(frozen=True)
class InputMaker:
    options: InvaCogni
    widths: Mapping[str, int]
    network: Network

    def __call__(self, piece: Example, random: np.random.Generator | None = None) -> Inputs:
        """With `random`, the recording is augmented as the options say."""
        inputs = {name: self._cached(piece, name, random) for name in self.widths}
        for name, encoder in self.network.encoders.items():
            if isinstance(encoder, FineTuned):
                source = self._speech(piece, random) if name == "audio" else self._words(piece)
                inputs[name] = encoder.pooled.inputs(source)
        return inputs | {f"{name}_steps": torch.tensor([len(values)]) for name, values in inputs.items()}

    def _cached(self, piece: Example, name: str, random: np.random.Generator | None) -> torch.Tensor:
        if name not in piece.features:
            return torch.zeros(0, self.widths[name])
        if name != "picture":
            return torch.from_numpy(piece.features[name].mean(axis=0, keepdims=True, dtype=np.float32))
        encoder, path = self.options.picture, piece.recordings[0].image
        if random and self.options.augment_pictures and isinstance(encoder, SigLip) and path:
            return torch.tensor(encoder.encode_picture(alter_picture(open_picture(path), random))).float()
        return torch.tensor(piece.features[name]).float()

    def _speech(self, piece: Example, random: np.random.Generator | None) -> np.ndarray:
        recording, augmenter = piece.recordings[0], self.options.audio_augmenter
        if not recording.speech_spans:
            return np.zeros(0, dtype=np.float32)
        return augmenter.augment(recording.speech(), random) if augmenter and random else recording.speech()

    def _words(self, piece: Example) -> str:
        return text_of(piece.turns, self.options.reads_words_of() or "participant")
