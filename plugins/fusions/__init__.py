"""The built-in fusions' options. Their networks are in a module of their own, since that imports torch."""

from typing import TYPE_CHECKING

from pydantic import Field

from ...core import Fusion
from ..backbones import AttentionOptions

if TYPE_CHECKING:
    from torch import nn


class ScoreConditioned(Fusion):
    """The auxiliary feature gates and shifts every step."""

    name = "score-conditioned"

    def build(self, width: int, auxiliary_width: int) -> "nn.Module":
        from .networks import GateAndShift

        return GateAndShift(width, auxiliary_width)


class CrossAttention(AttentionOptions, Fusion):
    """Each feature attends to the other, and both results are added to the sequence."""

    name = "cross-attention"

    def build(self, width: int, auxiliary_width: int) -> "nn.Module":
        from .networks import TwoWayAttention

        return TwoWayAttention(width, auxiliary_width, self.heads, self.dropout)


class Concat(Fusion):
    """The auxiliary feature is appended to every step, and one layer mixes them."""

    name = "concat"

    dropout: float = Field(default=0.1, ge=0, lt=1)
    """The share of values dropped at random in training."""

    def build(self, width: int, auxiliary_width: int) -> "nn.Module":
        from .networks import AppendAndMix

        return AppendAndMix(width, auxiliary_width, self.dropout)
