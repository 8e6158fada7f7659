"""The built-in backbones' options. Their networks are in a module of their own, since that imports torch."""

from copy import deepcopy
from typing import TYPE_CHECKING

from pydantic import Field

from ...core import Backbone, Options, UserError

if TYPE_CHECKING:
    from torch import nn


class AttentionOptions(Options):
    heads: int = Field(default=4, ge=1)
    """Attention heads. They must divide the network's width."""
    dropout: float = Field(default=0.1, ge=0, lt=1)
    """The share of values dropped at random in training."""

    def cannot_build(self, width: int) -> str | None:
        return f"it cannot be shared among {self.heads} attention heads" if width % self.heads else None


class BiLSTM(Backbone):
    """Bidirectional LSTMs that double in width up to the network's, each followed by layer normalisation."""

    name = "bilstm"

    layers: int = Field(default=3, ge=1, le=6)
    """LSTMs, one after another."""

    def cannot_build(self, width: int) -> str | None:
        return "its two directions cannot share an odd one" if width % 2 else None

    def build(self, in_width: int, out_width: int) -> "nn.Module":
        from .networks import BiLSTMLayer, Stack

        hiddens = [max(1, out_width >> halvings) for halvings in range(self.layers, 0, -1)]
        widths = [in_width, *(2 * hidden for hidden in hiddens)]
        return Stack(in_width, in_width, [*map(BiLSTMLayer, widths, hiddens)])


class Transformer(AttentionOptions, Backbone):
    """Post-norm Transformer encoder layers, with no positional encoding."""

    name = "transformer"

    layers: int = Field(default=2, ge=1)
    """Layers, one after another."""
    expansion: int = Field(default=1, ge=1)
    """The feed-forward layer's width, as a multiple of the network's."""

    def build(self, in_width: int, out_width: int) -> "nn.Module":
        from .networks import Stack, TransformerLayer

        # The layers start from the same weights, as CIEDep-Net's do.
        layer = TransformerLayer(self, out_width)
        return Stack(in_width, out_width, [deepcopy(layer) for _ in range(self.layers)])


class Conformer(AttentionOptions, Backbone):
    """Conformer blocks: relative attention and a depthwise convolution between two half feed-forward layers."""

    name = "conformer"

    layers: int = Field(default=4, ge=1)
    """Blocks, one after another."""
    expansion: int = Field(default=4, ge=1)
    """The feed-forward layers' width, as a multiple of the network's."""
    kernel: int = Field(default=31, ge=1)
    """Steps that the convolution spans. An odd number."""

    def check(self) -> None:
        if self.kernel % 2 == 0:
            raise UserError(f"The Conformer's kernel must be odd; use {self.kernel - 1} or {self.kernel + 1}.")

    def cannot_build(self, width: int) -> str | None:
        return "its sines and cosines cannot share an odd one" if width % 2 else super().cannot_build(width)

    def build(self, in_width: int, out_width: int) -> "nn.Module":
        from .networks import ConformerBlock, Stack

        return Stack(in_width, out_width, [ConformerBlock(self, out_width) for _ in range(self.layers)])
