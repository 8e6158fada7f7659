"""Sound that is too long to hold in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from .sound_tracks import SAMPLE_RATE

_LOOKBACK = 120 * SAMPLE_RATE


class Stream:
    """Has a length and gives slices, as an array of samples does, but decodes them only when they are asked for.

    Read it from start to end: a slice more than two minutes before the last one starts the decoding again.
    """

    def __init__(self, blocks: Callable[[], Iterable[np.ndarray]], length: int) -> None:
        self._blocks, self._length = blocks, length
        self._rewind()

    def _rewind(self) -> None:
        self._coming: Iterator[np.ndarray] | None = None
        self._held: deque[tuple[int, np.ndarray]] = deque()
        self._end = 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, part: slice) -> np.ndarray:
        start, stop, step = part.indices(self._length)
        assert step == 1, "a stream gives only unbroken slices"
        samples = np.zeros(max(0, stop - start), np.float32)
        if not len(samples):
            return samples
        if self._held and start < self._held[0][0]:
            self._rewind()
        for at, block in self._until(stop, keep_from=max(start, stop - _LOOKBACK) - _LOOKBACK):
            if (first := max(at, start)) < (last := min(at + len(block), stop)):
                samples[first - start : last - start] = block[first - at : last - at]
        return samples

    def _until(self, stop: int, keep_from: int) -> Iterator[tuple[int, np.ndarray]]:
        """The blocks at hand and those still to come, each with the place of its first sample."""
        yield from self._held
        self._coming = self._coming or iter(self._blocks())
        while self._end < stop and (block := next(self._coming, None)) is not None:
            self._held.append((self._end, block))
            yield self._end, block
            self._end += len(block)
            while len(self._held) > 1 and self._held[1][0] <= keep_from:
                self._held.popleft()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self[:].astype(dtype or np.float32, copy=False)


Samples = np.ndarray | Stream


def slices(length: int, most: int) -> list[slice]:
    """As few as will do, and as even as those of `np.array_split`."""
    count = max(1, -(-length // most))
    size, longer = divmod(length, count)
    return [slice(n * size + min(n, longer), (n + 1) * size + min(n + 1, longer)) for n in range(count)]
