"""Where models run: CUDA or MPS where present, or what $ABLATORY_DEVICE names."""

import ctypes
import gc
import os
import platform
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import torch

Precision = Literal["auto", "float32", "bfloat16"]


@cache
def device() -> "torch.device":
    import torch

    found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    return torch.device(os.environ.get("ABLATORY_DEVICE", found))


def dtype(precision: Precision) -> "torch.dtype":
    """`auto` is bfloat16 on a GPU that computes in it. On a CPU it is float32, so that machines agree."""
    import torch

    if precision != "auto":
        return getattr(torch, precision)
    cuda = device().type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if cuda or device().type == "mps" else torch.float32


def memory_bytes() -> int:
    import psutil
    import torch

    if device().type == "cuda":
        return torch.cuda.get_device_properties(device()).total_memory
    return psutil.virtual_memory().total


def free_memory() -> None:
    """Call this after letting go of a model. glibc would keep the freed weights' pages, scattered among live ones."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
