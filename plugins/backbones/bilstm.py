"""Stacked bidirectional LSTMs."""

from collections.abc import Sequence

import torch
from torch import nn


class BiLSTMLayer(nn.Module):
    """Two plain LSTMs, since packed sequences cannot use the fused CPU kernel."""

    def __init__(self, in_width: int, hidden: int) -> None:
        super().__init__()
        self.onward, self.backward = (nn.LSTM(in_width, hidden, batch_first=True) for _ in range(2))
        self.norm = nn.LayerNorm(2 * hidden)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # Each sequence is reversed within its own length, so that padding comes last in both directions.
        steps = torch.arange(x.shape[1], device=x.device)
        mirror = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - steps, steps)[..., None]
        # Mixed precision may run cuDNN's LSTM in float16, where small gradients vanish.
        with torch.autocast(x.device.type, enabled=False):
            x = x.to(self.norm.weight.dtype)
            backward = self.backward(x.take_along_dim(mirror, dim=1))[0].take_along_dim(mirror, dim=1)
            return self.norm(torch.cat([self.onward(x)[0], backward], dim=-1))


def widening_layers(in_width: int, hiddens: Sequence[int]) -> list[BiLSTMLayer]:
    widths = [in_width, *(2 * hidden for hidden in hiddens)]
    return [BiLSTMLayer(width, hidden) for width, hidden in zip(widths, hiddens, strict=False)]
