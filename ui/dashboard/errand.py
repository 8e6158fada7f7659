"""Work that takes longer than a page should wait, and whose result is held in memory only."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Generic, TypeVar

from ...core import UserError
from ...core.lab import Lab
from ...core.workspace.consent import UnconfirmedHostError
from .view import reported

Result = TypeVar("Result")
Report = Callable[[str], None]


class StoppedError(Exception):
    """Not a UserError, which the work might take for one person's."""


@dataclass
class Attempt(Generic[Result]):
    """`host` is one that must be confirmed before the work can be done. `about` says what the work is on."""

    about: str = ""
    phase: str = "Starting"
    result: Result | None = None
    error: str | None = None
    host: str | None = None
    number: int = field(default_factory=count().__next__)
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def is_active(self) -> bool:
        return self.result is None and self.error is None

    def carry_out(self, work: Callable[[Report], Result]) -> None:
        try:
            self.result = work(self._report)
        except StoppedError:
            self.error = "It was stopped, and gave no result."
        except Exception as error:
            self.host = error.host if isinstance(error, UnconfirmedHostError) else None
            self.error = reported(error)
        self.ended.set()

    def _report(self, phase: str) -> None:
        if self.stop.is_set():
            raise StoppedError
        self.phase = phase


class Errand(Generic[Result]):
    """One attempt at a time. It outlives the tab, and is dropped once a person or a corpus has been deleted."""

    def __init__(self, lab: Lab) -> None:
        self._lab, self._lock = lab, threading.RLock()
        self._attempt: Attempt[Result] | None = None
        self._withdrawals, self._corpora, self._outlasts = 0, set[int](), False

    def latest(self) -> Attempt[Result] | None:
        """As it stands now. It is a copy, so that the work cannot end while a page is half drawn."""
        with self._lock:
            is_exposed = self._attempt and not (self._outlasts and self._attempt.is_active)
            if is_exposed and (
                len(self._lab.workspace.corpora.withdrawn()) != self._withdrawals
                or self._corpora - self._lab.workspace.corpora.names().keys()
            ):
                self.drop()
            return self._attempt and replace(self._attempt)

    def start(
        self, work: Callable[[Report], Result], about: str = "", *, outlasts_deletions: bool = False
    ) -> Attempt[Result]:
        with self._lock:
            if (attempt := self.latest()) and attempt.is_active:
                raise UserError("The last one is still under way; wait for it, or stop it.")
            self._withdrawals, self._corpora = (
                len(self._lab.workspace.corpora.withdrawn()),
                set(self._lab.workspace.corpora.names()),
            )
            self._attempt, self._outlasts = Attempt(about), outlasts_deletions
            threading.Thread(target=self._attempt.carry_out, args=(work,), daemon=True).start()
            return self._attempt

    def stop(self) -> None:
        if attempt := self._attempt:
            attempt.stop.set()

    def drop(self) -> None:
        self.stop()
        self._attempt = None
