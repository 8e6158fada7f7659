"""A transformer's linear layers in 8 bits, which take a quarter of float32's memory.

A few channels of a language model's activations are hundreds of times larger than the rest, and rounding to their scale
would erase the others. Weights and activations are therefore both turned by a Hadamard matrix first. That spreads each
large channel over its neighbours, and leaves their product as it was.
"""

import math
import os
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import cast

import torch
from torch import nn

from ..support.devices import device, return_freed_pages
from .acceleration import has_avx2, has_fast_product, may_use, product
from .batching import side_by_side

_WIDEST_ROTATION = 32
# Without VNNI, pairs of products are summed in 16 bits, which larger weights would overflow. Every machine keeps to
# this limit, so that their results agree.
_LARGEST_WEIGHT = 63
# Rows of weights that are widened at once, which then stay in the processor's cache.
_ROWS_AT_ONCE = 256
_LAYERS_BETWEEN_SWEEPS = 20
# The stride, padding, dilation and groups of a convolution that is a plain product, and the form of its result.
_POINTWISE, _AS_FLOATS = ([1, 1], [0, 0], [1, 1], 1), (1.0, 0, torch.float32, "none", [], "")


@cache
def _rotation(width: int, place: torch.device) -> torch.Tensor:
    from scipy.linalg import hadamard

    size = math.gcd(width, _WIDEST_ROTATION)
    return torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32, device=place)


def _rounded(rows: torch.Tensor, top: int = 127) -> tuple[torch.Tensor, torch.Tensor]:
    """Whole numbers from -`top` to `top`, and the scale of each row."""
    rotation = _rotation(rows.shape[1], rows.device)
    blocks = rows.float().reshape(-1, len(rotation))
    turned = (product(blocks, rotation) if has_fast_product(blocks) else blocks @ rotation).view(rows.shape)
    scale = torch.maximum(turned.amax(dim=1), -turned.amin(dim=1)).clamp_(min=1e-12)[:, None] / top
    return turned.mul_(1 / scale).round_().to(torch.int8), scale


def _widened_product(x: torch.Tensor, weight: torch.Tensor, scale: torch.Tensor) -> torch.Tensor:
    x, blocks = x.float(), weight.split(_ROWS_AT_ONCE) if x.is_cpu else [weight]
    return torch.cat([x @ rows.float().T for rows in blocks], dim=1).mul_(scale)


@cache
def _is_ordinary() -> bool:
    """Whether oneDNN has only AVX2. Its product then rearranges the weights at each call, unlike its convolution."""
    own = torch.cpu.get_capabilities()
    return os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2" or not (own.get("avx_vnni") or own.get("avx512_f"))


def _packed(weight: torch.Tensor, scale: torch.Tensor) -> torch.Tensor:
    if _is_ordinary():
        return torch.ops.onednn.qconv_prepack(weight[:, :, None, None], scale, 1.0, 128, *_POINTWISE, None)
    return torch.ops.onednn.qlinear_prepack(weight, None)


def _integer_product(x: torch.Tensor, packed: torch.Tensor, scale: torch.Tensor) -> torch.Tensor:
    # Unsigned, since oneDNN has only a reference loop for signed activations against weights in this layout.
    unsigned = x.view(torch.uint8) ^ 128
    operands = 1.0, 128, packed, scale, torch.zeros(len(scale), dtype=torch.long), None
    if _is_ordinary():
        picture = unsigned[None, None].permute(0, 3, 1, 2)
        return torch.ops.onednn.qconv_pointwise(picture, *operands, *_POINTWISE, *_AS_FLOATS)[0, :, 0].T
    return torch.ops.onednn.qlinear_pointwise(unsigned, *operands, *_AS_FLOATS)


@cache
def _has_integer_product(place: torch.device) -> bool:
    if place.type != "cpu" or not has_avx2():
        return False
    x, weight = torch.randint(-127, 128, (2, 24, 64), dtype=torch.int8, generator=torch.Generator().manual_seed(0))
    weight, scale = weight.clamp(-_LARGEST_WEIGHT, _LARGEST_WEIGHT), torch.ones(len(weight))
    return may_use(lambda: _integer_product(x, _packed(weight, scale), scale), _widened_product(x, weight, scale))


class Rounder:
    """Rounds activations. Several layers in a row read the same ones, so the last result is kept."""

    _last: tuple[torch.Tensor, tuple[torch.Tensor, torch.Tensor]] | None = None

    def __call__(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        if not self._last or self._last[0] is not x:
            self._last = x, _rounded(x.reshape(-1, x.shape[-1]))
        return self._last[1]


class EightBitLinear(nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, place: torch.device, rounder: Rounder) -> None:
        super().__init__()
        self._rounder = rounder
        whole, scale = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight))
        for first in range(0, len(weight), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            whole[rows], scale[rows, None] = _rounded(weight[rows], _LARGEST_WEIGHT)
        fast = _has_integer_product(place)
        self._product = _integer_product if fast else _widened_product
        self._weight, self._scale = _packed(whole, scale) if fast else whole.to(place), scale.to(place)
        self.bias = bias

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if not x.numel():
            return x.new_empty(*x.shape[:-1], len(self._scale))
        rounded, scale = self._rounder(x)
        output = self._product(rounded, self._weight, self._scale).mul_(scale)
        return (output if self.bias is None else output.add_(self.bias)).view(*x.shape[:-1], -1)


def to_eight_bits(
    network: nn.Module, weight_of: Callable[[nn.Linear], torch.Tensor] = lambda linear: linear.weight
) -> None:
    """Put every linear layer in 8 bits, for inference."""
    rounder, replaced = Rounder(), count(1)

    def replace(name: str) -> None:
        # The wide weights that have been let go lie scattered among the narrow ones, and would add up to a gigabyte.
        if next(replaced) % _LAYERS_BETWEEN_SWEEPS == 0:
            return_freed_pages()
        linear = cast(nn.Linear, network.get_submodule(name))
        network.set_submodule(name, EightBitLinear(weight_of(linear).detach(), linear.bias, device(), rounder))

    # A language model's last layer is its largest, so it goes first, while there is room.
    side_by_side(replace, [name for name, module in network.named_modules() if type(module) is nn.Linear][::-1])
