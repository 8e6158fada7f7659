"""Puts a pretrained model on the GPU only if it fits there."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext

from .devices import hardware, on_the_processor
from .pretrained import Pretrained

# Beside the weights: the libraries, and the activations of one input.
_WORKING_BYTES, _WORKING_SHARE = 1.5e9, 1.2
# The screen takes the rest of a card, and the system the rest of a Mac's memory.
_USABLE_SHARE = 0.8


def memory_needed(model: Pretrained) -> float:
    return model.size().parameters * model.bytes_per_weight() * _WORKING_SHARE + _WORKING_BYTES


def is_too_large_for_gpu(model: Pretrained) -> bool:
    """It goes by all of the GPU's memory, and not by what is free, so that a machine always gives the same result."""
    return hardware().kind != "cpu" and memory_needed(model) > _USABLE_SHARE * hardware().memory_bytes


def placed(models: Iterable[Pretrained]) -> AbstractContextManager[None]:
    """Within it, `device()` is where all of these fit."""
    return on_the_processor() if any(map(is_too_large_for_gpu, models)) else nullcontext()
