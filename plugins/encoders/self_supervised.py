"""Frozen speech encoders of the wav2vec2 family."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from ...core import SAMPLE_RATE, Pretrained, UserError, device
from .windows import WindowedEncoder

# Batching gains nothing on a CPU.
_SAMPLES_PER_ACCELERATOR_BATCH = 128 * SAMPLE_RATE


class SelfSupervised(WindowedEncoder):
    """wav2vec2, HuBERT, WavLM, UniSpeech-SAT or a relative: each window's hidden states, averaged over time."""

    name = "self-supervised"

    model: str = "facebook/wav2vec2-base-960h"
    """A hub name or a folder."""
    layer: int | None = Field(default=None, ge=1)
    """Which Transformer layer to read. Empty means the last. The layers above it are not computed."""

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(self.model)]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoFeatureExtractor, AutoModel

        from ...core.acceleration import for_inference

        folder = Pretrained(self.model).folder()
        network = AutoModel.from_pretrained(folder, trust_remote_code=False, dtype="float32")
        if network.main_input_name != "input_values" or not hasattr(network, "encoder"):
            raise UserError(f"{self.model} does not take raw speech; name a model of the wav2vec2 family.")
        if self.layer and self.layer > len(network.encoder.layers):
            raise UserError(f"{self.model} has only {len(network.encoder.layers)} layers; choose a lower one.")
        network.encoder.layers = network.encoder.layers[: self.layer]
        return AutoFeatureExtractor.from_pretrained(folder, trust_remote_code=False), for_inference(network)

    def encode_windows(self, windows: list[np.ndarray]) -> np.ndarray:
        import torch

        preprocessor, network = self._loaded
        size = 1 if device().type == "cpu" else max(1, _SAMPLES_PER_ACCELERATOR_BATCH // len(windows[0]))
        rows = []
        with torch.inference_mode():
            for first in range(0, len(windows), size):
                batch = preprocessor(windows[first : first + size], sampling_rate=SAMPLE_RATE, return_tensors="pt")
                rows.append(network(batch.input_values.to(device())).last_hidden_state.mean(dim=1).cpu().numpy())
        return np.concatenate(rows)
