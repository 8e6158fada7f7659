"""The networks behind the built-in fusions."""

import torch
from torch import nn

from ..attention import Attention


class GateAndShift(nn.Module):
    def __init__(self, width: int, auxiliary_width: int) -> None:
        super().__init__()
        self.gate, self.shift = nn.Linear(auxiliary_width, width), nn.Linear(auxiliary_width, width)

    def forward(self, x: torch.Tensor, auxiliary: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.gate(auxiliary).sigmoid() * x + self.shift(auxiliary)


class TwoWayAttention(nn.Module):
    def __init__(self, width: int, auxiliary_width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.entry = nn.Linear(auxiliary_width, width)
        self.auxiliary_asks, self.main_asks = Attention(width, heads, dropout), Attention(width, heads, dropout)
        self.mix = nn.Sequential(nn.Linear(2 * width, width), nn.GELU())
        self.dropout, self.norm = nn.Dropout(dropout), nn.LayerNorm(width)

    def forward(self, x: torch.Tensor, auxiliary: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        entered = self.entry(auxiliary)
        answers = [self.auxiliary_asks(entered, x, mask), self.main_asks(x, entered, mask)]
        # A vector gives the same answers at every step, so they are mixed once and not once a step.
        steps = entered.shape[1]
        return self.norm(x + self.dropout(self.mix(torch.cat([a[:, :steps] for a in answers], dim=-1)).expand_as(x)))


class AppendAndMix(nn.Module):
    def __init__(self, width: int, auxiliary_width: int, dropout: float) -> None:
        super().__init__()
        self.mix = nn.Sequential(nn.Linear(width + auxiliary_width, width), nn.ReLU(), nn.Dropout(dropout))

    def forward(self, x: torch.Tensor, auxiliary: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.mix(torch.cat([x, auxiliary.expand(-1, x.shape[1], -1)], dim=-1))
