"""How much work the device is given at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

import torch

from ..support.devices import device, free_memory, memory_bytes
from ..support.errors import is_out_of_memory

Item = TypeVar("Item")
Result = TypeVar("Result")
# With more, the threads mostly wait for the interpreter's lock.
_MOST_SIDE_BY_SIDE = 8


class Budget:
    """A size in the caller's own unit. It follows a GPU's total memory, not what is free, so that runs repeat."""

    def __init__(self, *, on_cpu: int, per_gigabyte: int) -> None:
        self.size = on_cpu if device().type == "cpu" else per_gigabyte * max(1, memory_bytes() >> 30)

    def attempt(self, work: Callable[[int], Result]) -> Result:
        """Call `work` with the size. Whenever memory runs out, the size is halved for good and the work starts over."""
        while True:
            try:
                return work(self.size)
            except (RuntimeError, MemoryError) as error:
                if self.size == 1 or not is_out_of_memory(error):
                    raise
            self.size //= 2
            free_memory()


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """On a CPU, each item gets a core of its own, which is faster than sharing every operation among them."""
    threads = torch.get_num_threads()
    workers = min(threads, len(items), _MOST_SIDE_BY_SIDE)
    if device().type != "cpu" or workers < 2:
        return list(map(work, items))
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,)) as pool:
            # A thread would not otherwise know that the GPU is being passed over.
            return list(pool.map(lambda own, item: own.run(work, item), [copy_context() for _ in items], items))
    finally:
        torch.set_num_threads(threads)
