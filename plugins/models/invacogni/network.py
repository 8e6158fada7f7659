"""InvaCogni's layers.

The inputs are `audio`, `text` and, where the network has attention, `picture`. Each comes with `<name>_steps`, the
count of its real steps, which is 0 for a recording that lacks it.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn

from ....core.training import output_layer
from ...encoders.tunable import TunableEncoder
from . import InvaCogni
from .domains import Domain
from .removal import Adversaries, Eraser

_HEADS = 8


class Adapter(nn.Module):
    """A trainable layer on a frozen encoder's vector, so that reversal has weights to reach."""

    def __init__(self, in_width: int, width: int) -> None:
        super().__init__()
        self.centre, self.scale = nn.Buffer(torch.zeros(in_width)), nn.Buffer(torch.ones(in_width))
        self.layers = nn.Sequential(nn.Dropout(0.2), nn.Linear(in_width, width), nn.LayerNorm(width))
        self.width = width

    def standardise_by(self, vectors: np.ndarray) -> None:
        spread = vectors.std(axis=0)
        self.centre.copy_(torch.tensor(vectors.mean(axis=0)))
        self.scale.copy_(torch.tensor(np.where(spread > 1e-6, spread, 1)))

    def forward(self, values: torch.Tensor, steps: torch.Tensor) -> torch.Tensor:
        """The training mean stands in for a vector that is missing."""
        return self.layers((values.sum(dim=1) - self.centre) / self.scale * (steps[:, None] > 0))


class FineTuned(nn.Module):
    def __init__(self, encoder: TunableEncoder, *, train_blocks: bool) -> None:
        super().__init__()
        self.pooled = encoder.build()
        self.pooled.blocks.requires_grad_(train_blocks)
        self.width = self.pooled.width

    def forward(self, values: torch.Tensor, steps: torch.Tensor) -> torch.Tensor:
        """A missing input is read as silence, or as an empty text."""
        return torch.stack([self.pooled(row[:count]) for row, count in zip(values, steps.tolist(), strict=True)])


def _feed_forward(in_width: int, width: int, dropout: float) -> nn.Sequential:
    hidden = 4 * width
    return nn.Sequential(
        nn.Linear(in_width, hidden), nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden, width), nn.GELU()
    )


class Network(nn.Module):
    """`widths` are those of the cached features."""

    def __init__(self, options: InvaCogni, widths: Mapping[str, int], domains: Sequence[Domain], outputs: int) -> None:
        super().__init__()
        width = options.width
        self.encoders: dict[str, Adapter | FineTuned] = {}
        for name in ("audio", "text"):
            blocks = name == "audio" or options.tuning == "encoders-and-text-blocks"
            tuned = options.fine_tunes and FineTuned(getattr(options, name), train_blocks=blocks)
            self.encoders[name] = tuned or Adapter(widths[name], width)
            self.add_module(name, self.encoders[name])
        self._widths = {name: encoder.width for name, encoder in self.encoders.items()}
        self.audio_branch = _feed_forward(self._widths["audio"], width, 0.3)
        self.query = nn.Identity() if self._widths["text"] == width else nn.Linear(self._widths["text"], width)
        self.attention = None
        if patch := widths.get("picture"):
            self.attention = nn.MultiheadAttention(width, _HEADS, 0.35, kdim=patch, vdim=patch, batch_first=True)
        self.attended_norm, self.fused_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.text_branch = _feed_forward(width, width, 0.5)
        narrowing = (nn.Dropout(0.3), nn.Linear(width, width // 2), nn.GELU(), output_layer(width // 2, outputs))
        self.head = nn.Sequential(_feed_forward(2 * width, width, 0.3), *narrowing)
        # These come last, so that every removal starts the layers above from the same weights.
        removal, groups = options.removal if domains else "none", sum(len(domain.groups) for domain in domains)
        self.adversaries = Adversaries(options, domains, self._widths) if removal == "reversal" else None
        self.eraser = Eraser(sum(self._widths.values()), groups) if removal == "erasure" else None

    def encode(self, **inputs: torch.Tensor) -> torch.Tensor:
        """The encoders' vectors, side by side."""
        vectors = [encoder(inputs[name], inputs[f"{name}_steps"][:, 0]) for name, encoder in self.encoders.items()]
        return torch.cat(vectors, dim=1)

    def represent(self, **inputs: torch.Tensor) -> torch.Tensor:
        """All that the rest of the network learns of the speech and the text."""
        vectors = self.encode(**inputs)
        return self.eraser(vectors) if self.eraser else vectors

    def by_encoder(self, representation: torch.Tensor) -> dict[str, torch.Tensor]:
        return dict(zip(self._widths, representation.split(list(self._widths.values()), dim=1), strict=True))

    def decide(self, representation: torch.Tensor, inputs: Mapping[str, torch.Tensor]) -> torch.Tensor:
        vectors = self.by_encoder(representation)
        text = self.query(vectors["text"])
        if self.attention and (pictured := inputs["picture_steps"][:, 0] > 0).any():
            text = text.index_put((pictured,), self._attend(text, inputs, pictured)[0].to(text.dtype), accumulate=True)
        attended = self.attended_norm(text)
        fused = self.fused_norm(attended + self.text_branch(attended))
        return self.head(torch.cat([fused, self.audio_branch(vectors["audio"])], dim=1))

    def forward(self, **inputs: torch.Tensor) -> torch.Tensor:
        return self.decide(self.represent(**inputs), inputs)

    def patch_weights(self, **inputs: torch.Tensor) -> torch.Tensor:
        """The attention on each patch, averaged over heads. Every row must have a picture."""
        text = self.query(self.by_encoder(self.represent(**inputs))["text"])
        return self._attend(text, inputs, inputs["picture_steps"][:, 0] > 0)[1]

    def _attend(
        self, text: torch.Tensor, inputs: Mapping[str, torch.Tensor], rows: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        assert self.attention
        patches = inputs["picture"][rows].float()
        padding = torch.arange(patches.shape[1], device=patches.device) >= inputs["picture_steps"][rows]
        seen, weights = self.attention(text[rows, None], patches, patches, key_padding_mask=padding)
        return seen[:, 0], weights[:, 0]
