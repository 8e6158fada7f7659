"""Layers of one width, one after another."""

from collections.abc import Iterable

import torch
from torch import nn


class Stack(nn.Module):
    def __init__(self, in_width: int, width: int, layers: Iterable[nn.Module]) -> None:
        super().__init__()
        self.entry = nn.Identity() if in_width == width else nn.Linear(in_width, width)
        self.layers = nn.ModuleList(layers)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        x = self.entry(x)
        for layer in self.layers:
            x = layer(x, mask)
        return x
