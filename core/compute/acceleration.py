"""Puts a network on the device, and on an x86 CPU sends its linear layers through oneDNN.

torch multiplies float32 matrices with MKL, which is several times slower than the oneDNN that it also ships on AMD
processors, and on any processor for the few rows of a decoding step. The results agree to rounding.

The operators used here are private to torch. Its public way to oneDNN, `Tensor.to_mkldnn`, copies the operands at each
call, and takes two to three times as long for a decoding step or a very wide layer (`python -m benchmarks onednn`).
"""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import torch
from torch import nn

from ..support.devices import device

Network = TypeVar("Network", bound=nn.Module)
# Below this many multiplications, setting up oneDNN's kernel costs more than it saves.
_SMALLEST_PRODUCT = 1 << 22


def accelerated(network: Network) -> Network:
    for name, layer in list(network.to(device()).named_modules(remove_duplicate=False)):
        if name and type(layer) is nn.Linear and layer.weight.is_cpu and _has_linear(layer.weight.dtype):
            network.set_submodule(name, _OneDnnLinear(layer))
    return network


def for_inference(network: Network, *, repack: bool = False) -> Network:
    """`repack` stores weights in oneDNN's own layout. That is faster still, and nothing else can then read them."""
    for layer in accelerated(network.eval().requires_grad_(False)).modules():
        if repack and isinstance(layer, _OneDnnLinear) and not layer.weight.is_mkldnn:
            layer.weight = nn.Parameter(_packed(layer.weight), requires_grad=False)
    return network


def has_avx2() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def has_fast_product(x: torch.Tensor) -> bool:
    return x.is_cpu and x.dtype in (torch.float32, narrowest_fast_type()) and _has_linear(x.dtype)


@cache
def narrowest_fast_type() -> torch.dtype:
    """bfloat16 on a CPU with instructions for it, which multiply twice as fast, and otherwise float32."""
    # The processor's own list is not enough, since ATEN_CPU_CAPABILITY may hold torch to fewer instructions.
    allowed = device().type == "cpu" and torch.backends.cpu.get_cpu_capability() == "AVX512"
    fast = allowed and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if fast else torch.float32


def product(x: torch.Tensor, rows: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """`x @ rows.T + bias`, without gradients, and only where `has_fast_product(x)`."""
    return torch.ops.mkldnn._linear_pointwise(x, rows, bias, "none", [], "")


def may_use(private: Callable[[], torch.Tensor], public: torch.Tensor) -> bool:
    """Whether a private operator is allowed, is there, and gives the public one's result."""
    try:
        return not os.environ.get("ABLATORY_PLAIN_TORCH") and torch.equal(private(), public)
    except (AttributeError, RuntimeError, TypeError):
        return False


def _packed(weight: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight, None)


@cache
def _has_linear(dtype: torch.dtype) -> bool:
    if not has_avx2():
        return False
    # Small whole numbers, whose products are exact in any precision.
    x, weight = torch.randint(-2, 3, (2, 24, 32), generator=torch.Generator().manual_seed(0)).to(dtype)
    layouts, bias = (lambda own: own, lambda own: own.T.contiguous().T, _packed), x[:, 0].clone()
    return dtype in (torch.float32, torch.bfloat16) and may_use(
        lambda: torch.stack([product(x, layout(weight), bias) for layout in layouts]),
        ((x[:, None] * weight).sum(dim=2) + bias).expand(len(layouts), -1, -1),
    )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
        ctx.save_for_backward(x, weight)
        return product(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        (x, weight), (gradient,) = ctx.saved_tensors, gradients
        rows = gradient.reshape(-1, gradient.shape[-1])
        wants_x, wants_weight, wants_bias = ctx.needs_input_grad
        return (
            product(gradient, weight.T) if wants_x else None,
            product(rows.T, x.reshape(-1, x.shape[-1]).T) if wants_weight else None,
            rows.sum(dim=0) if wants_bias else None,
        )


class _OneDnnLinear(nn.Linear):
    def __init__(self, layer: nn.Linear) -> None:
        """Shares the layer's parameters and hooks, and makes none of its own."""
        self.__setstate__(layer.__getstate__())

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if not input.numel():
            return input.new_empty(*input.shape[:-1], self.out_features)
        if self.weight.is_mkldnn:
            return product(input, self.weight, self.bias)
        if input.numel() * self.out_features < _SMALLEST_PRODUCT or torch.is_autocast_enabled("cpu"):
            return super().forward(input)
        return _Product.apply(input, self.weight, self.bias)
