"""Where models run: CUDA or MPS where present, or what $ABLATORY_DEVICE names."""

import ctypes
import gc
import math
import os
import platform
import re
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    import torch

Precision = Literal["auto", "float32", "bfloat16"]


class Hardware(NamedTuple):
    kind: str
    has_bfloat16: bool
    # What a GPU has for models. A device that the user has named is taken to hold any.
    memory_bytes: float = math.inf


_passing_over_gpu = ContextVar("passing_over_gpu", default=False)


@contextmanager
def on_the_processor() -> Iterator[None]:
    before = _passing_over_gpu.set(True)
    try:
        yield
    finally:
        _passing_over_gpu.reset(before)


def device() -> "torch.device":
    import torch

    return torch.device("cpu") if _passing_over_gpu.get() else _best_device()


@cache
def _best_device() -> "torch.device":
    import torch

    if named := os.environ.get("ABLATORY_DEVICE"):
        return torch.device(named)
    if gpus := usable_gpus():
        return torch.device(f"cuda:{gpus[0]}" if gpus[0] else "cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def device_kind() -> str:
    return "cpu" if _has_no_gpu_driver() else device().type


def _has_no_gpu_driver() -> bool:
    """Told without torch, which would cost a command that only launches and waits a second and 0.5 GB."""
    if "torch" in sys.modules or sys.platform == "darwin" or os.environ.get("ABLATORY_DEVICE"):
        return False
    with suppress(OSError):
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        return False
    # AMD's, on Linux and under WSL.
    return not any(Path(node).exists() for node in ("/dev/kfd", "/dev/dxg"))


def usable_gpus() -> list[int]:
    """torch also calls a GPU available when it holds no code that the GPU can run."""
    import torch

    return (
        [index for index in range(torch.cuda.device_count()) if _has_code(index)] if torch.cuda.is_available() else []
    )


def _has_code(gpu: int) -> bool:
    """Compiled code runs on later GPUs of its own generation, and portable code on every later one."""
    import torch

    capability = torch.cuda.get_device_capability(gpu)
    builds = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    # AMD's are named otherwise, and cannot be judged.
    return not builds or any(
        capability >= (int(major), int(minor)) and (kind == "compute" or capability[0] == int(major))
        for kind, major, minor in builds
    )


def device_name() -> str:
    if device_kind() == "cuda":
        import torch

        return f"the GPU ({torch.cuda.get_device_name(device())})"
    return {"cpu": "the processor", "mps": "this Mac's GPU"}.get(device_kind()) or str(device())


def why_no_gpu() -> str | None:
    """A sentence, where there is an NVIDIA GPU that the installed torch cannot use."""
    if _has_no_gpu_driver() or device().type != "cpu" or os.environ.get("ABLATORY_DEVICE"):
        return None
    import torch

    remedy = "docs/install.md says how to install a build of torch that fits it"
    if torch.cuda.is_available():
        return f"The installed torch has no code for the GPU ({torch.cuda.get_device_name(0)}); {remedy}."
    # GPUs are counted through the driver's own tools, even where the driver is too old to compute on them.
    if torch.cuda.device_count():
        return "The GPU's driver is too old for the installed torch; update it to version 580 or later."
    if not torch.backends.cuda.is_built() and shutil.which("nvidia-smi"):
        return f"The installed torch was built without support for this machine's GPU; {remedy}."
    return None


_elsewhere: list[Hardware] = []


def hardware() -> Hardware:
    """What decides the precision of a result, and so its place in the cache."""
    if _elsewhere and not _passing_over_gpu.get():
        return _elsewhere[0]
    if (kind := device_kind()) == "cpu":
        return Hardware(kind, False)
    import torch

    has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False) if kind == "cuda" else kind == "mps"
    return Hardware(kind, has_bfloat16, math.inf if os.environ.get("ABLATORY_DEVICE") else memory_bytes())


def assume(other: Hardware) -> None:
    """For a process that only reads what a cluster's nodes have computed."""
    _elsewhere[:] = [other]


def dtype(precision: Precision) -> "torch.dtype":
    """`auto` is bfloat16 on a GPU that computes in it. On a CPU it is float32, so that machines agree."""
    import torch

    if precision != "auto":
        return getattr(torch, precision)
    return torch.bfloat16 if hardware().has_bfloat16 else torch.float32


def memory_bytes() -> int:
    import psutil

    if device_kind() != "cuda":
        return psutil.virtual_memory().total
    import torch

    return torch.cuda.get_device_properties(device()).total_memory


def free_bytes() -> int:
    """What other programs leave of `memory_bytes`."""
    import psutil

    if device_kind() != "cuda":
        return psutil.virtual_memory().available
    import torch

    # The driver's tools cost nothing, while CUDA would keep some hundred megabytes for as long as the dashboard lives.
    with suppress(Exception):
        return memory_bytes() - torch.cuda.device_memory_used(device())
    return torch.cuda.mem_get_info(device())[0]


def free_memory() -> None:
    """Call this after letting go of a model."""
    gc.collect()
    if _gpu_in_use():
        # torch would keep what it has freed for itself.
        getattr(sys.modules["torch"], device().type).empty_cache()
    return_freed_pages()


@contextmanager
def giving_back_the_gpu() -> Iterator[None]:
    """Decorates a function that runs models in a process that lives on, so that they do not starve the runs."""
    try:
        yield
    except Exception as error:
        traceback.clear_frames(error.__traceback__)  # They would keep the models alive.
        raise
    finally:
        if _gpu_in_use():
            free_memory()


def _gpu_in_use() -> bool:
    return "torch" in sys.modules and device().type in ("cuda", "mps")


def return_freed_pages() -> None:
    """glibc would keep them, scattered among live ones."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
