"""The post-norm Transformer encoder layer."""

import copy

import torch
from torch import nn

from ..attention import Attention
from . import Transformer


class TransformerLayer(nn.Module):
    def __init__(self, options: Transformer, width: int) -> None:
        super().__init__()
        inner = options.expansion * width
        self.attention = Attention(width, options.heads, options.dropout)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, inner), nn.ReLU(), nn.Dropout(options.dropout), nn.Linear(inner, width)
        )
        self.attention_norm, self.feed_forward_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = nn.Dropout(options.dropout)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        x = self.attention_norm(x + self.dropout(self.attention(x, x, mask)))
        return self.feed_forward_norm(x + self.dropout(self.feed_forward(x)))


def identical_layers(options: Transformer, width: int) -> list[nn.Module]:
    """The layers start from the same weights, as CIEDep-Net's do."""
    layer = TransformerLayer(options, width)
    return [copy.deepcopy(layer) for _ in range(options.layers)]
