"""A run's progress, phase by phase, with the time left in the phase."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
_SECONDS_BETWEEN_REPORTS = 0.4


class Progress:
    def __init__(self, publish: Callable[[dict[str, Any]], None]) -> None:
        self._publish = publish
        self._phase, self._total = "", 0
        self._done = self._skipped = self._reported = 0.0
        # The time and the work done when work was first seen. What came before holds the loading of a model.
        self._start: tuple[float, float] | None = None

    def begin(self, phase: str, total: int) -> None:
        self._phase, self._total = phase, total
        self._done = self._skipped = self._reported = 0.0
        self._start = None
        self.report()

    def through(self, phase: str, items: Sequence[Item]) -> Iterator[Item]:
        self.begin(phase, len(items))
        for item in items:
            yield item
            self.advance()

    def advance(self, *, skipped: bool = False) -> None:
        """Skipped work was already done, so it says nothing about the pace."""
        self._done += 1
        self._skipped += skipped
        self.report()

    def report(self, share_of_next: float = 0.0, detail: str = "") -> None:
        now, done = time.monotonic(), self._done + share_of_next
        if (worked := done - self._skipped) and not self._start:
            self._start = now, worked
        if now - self._reported < _SECONDS_BETWEEN_REPORTS:
            return
        self._reported = now
        began, before = self._start or (now, worked)
        left = (now - began) / (worked - before) * (self._total - done) if worked > before else None
        counts = {"done": done, "total": self._total, "seconds_left": left}
        self._publish({"phase": self._phase, "detail": detail, **counts, "at": time.time()})
