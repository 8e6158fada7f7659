"""Multi-head attention, for the backbones and fusions that use it."""

import torch
from torch import nn
from torch.nn import functional

from ..core import UserError


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        if width % heads:
            raise UserError(f"A width of {width} cannot be shared among {heads} attention heads; change one of them.")
        self.heads, self.dropout = heads, dropout
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        for projection in (self.query, self.key, self.value, self.output):
            nn.init.xavier_uniform_(projection.weight)
            nn.init.zeros_(projection.bias)

    def forward(self, x: torch.Tensor, source: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """`x` asks, and `source` answers where `mask` is True."""
        if source.shape[1] == 1:
            # All the attention falls on the only step, whoever asks.
            return self.output(self.value(source)).expand_as(x)
        return self.attend(self.split(self.query(x)), source, mask[:, None, None, :])

    def split(self, x: torch.Tensor) -> torch.Tensor:
        """(batch, steps, width) to (batch, heads, steps, width of a head)."""
        return x.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def attend(self, queries: torch.Tensor, source: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        keys, values = self.split(self.key(source)), self.split(self.value(source))
        mixed = functional.scaled_dot_product_attention(queries, keys, values, bias, self.dropout * self.training)
        return self.output(mixed.transpose(1, 2).flatten(2))
