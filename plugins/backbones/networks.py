"""The networks behind the built-in backbones."""

from collections.abc import Iterable

import torch
from torch import nn
from torch.nn import functional

from ..attention import Attention
from . import Conformer, Transformer

_POSITION_BASE = 100_000


class Stack(nn.Module):
    """Layers of one width, one after another."""

    def __init__(self, in_width: int, width: int, layers: Iterable[nn.Module]) -> None:
        super().__init__()
        self.entry = nn.Identity() if in_width == width else nn.Linear(in_width, width)
        self.layers = nn.ModuleList(layers)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        x = self.entry(x)
        for layer in self.layers:
            x = layer(x, mask)
        return x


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


def sinusoids(distances: torch.Tensor, width: int) -> torch.Tensor:
    angles = distances[:, None] * _POSITION_BASE ** (-torch.arange(0, width, 2, device=distances.device) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


class RelativeAttention(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.attention = Attention(width, heads, dropout)
        self.position = nn.Linear(width, width, bias=False)
        self.content_bias, self.position_bias = (nn.Parameter(torch.empty(heads, width // heads)) for _ in range(2))
        for weights in (self.position.weight, self.content_bias, self.position_bias):
            nn.init.xavier_uniform_(weights)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        _, steps, width = x.shape
        queries = self.attention.split(self.attention.query(x))
        distances = torch.arange(steps - 1, -steps, -1, device=x.device, dtype=self.position.weight.dtype)
        positions = self.attention.split(self.position(sinusoids(distances, width))[None])
        by_distance = ((queries + self.position_bias[:, None]) * queries.shape[-1] ** -0.5) @ positions.mT
        # Row i needs the distances i, i - 1, ..., which start one column further left than in the row above.
        batch_stride, head_stride, row_stride, _ = by_distance.stride()
        shape, strides = (*queries.shape[:3], steps), (batch_stride, head_stride, row_stride - 1, 1)
        bias = by_distance.as_strided(shape, strides, steps - 1).masked_fill(~mask[:, None, None, :], -torch.inf)
        return self.attention.attend(queries + self.content_bias[:, None], x, bias)


class Convolution(nn.Module):
    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.widen = nn.Linear(width, 2 * width)
        self.depthwise = nn.Conv1d(width, width, kernel, padding=kernel // 2, groups=width, bias=False)
        self.narrow = nn.Linear(width, width)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        gated = functional.glu(self.widen(x)) * mask[..., None]
        return self.narrow(functional.silu(self.depthwise(gated.mT).mT))


def _feed_forward(width: int, inner: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, inner), nn.SiLU(), nn.Dropout(dropout), nn.Linear(inner, width)
    )


class ConformerBlock(nn.Module):
    """Without batch normalisation."""

    def __init__(self, options: Conformer, width: int) -> None:
        super().__init__()
        self.opening, self.closing = (
            _feed_forward(width, options.expansion * width, options.dropout) for _ in range(2)
        )
        self.attention = RelativeAttention(width, options.heads, options.dropout)
        self.convolution = Convolution(width, options.kernel)
        self.attention_norm, self.convolution_norm, self.final_norm = (nn.LayerNorm(width) for _ in range(3))
        self.dropout = nn.Dropout(options.dropout)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        x = x.add(self.dropout(self.opening(x)), alpha=0.5)
        x = x + self.dropout(self.attention(self.attention_norm(x), mask))
        x = x + self.dropout(self.convolution(self.convolution_norm(x), mask))
        return self.final_norm(x.add(self.dropout(self.closing(x)), alpha=0.5))
