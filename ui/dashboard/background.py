"""Work that takes longer than a page should wait, and whose result is held in memory only."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from typing import Any, Generic, TypeVar

from ...core import UserError
from ...core.workspace import Workspace
from ...core.workspace.consent import UnconfirmedHostError
from .view import Query, reported

Result = TypeVar("Result")
Report = Callable[[str], None]


class StoppedError(Exception):
    """Not a UserError, which the work might take for one person's."""


@dataclass
class Attempt(Generic[Result]):
    """`about` says what the work is on, and `form` is what was entered for it, so that a reload shows that again.

    Work that `stores` its result goes on through a deletion. `host` must be confirmed before the work can be done.
    """

    about: str
    form: Query
    stores: bool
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


class BackgroundWork(Generic[Result]):
    """One attempt at a time. It outlives the tab, and is dropped once a person or a corpus has been deleted."""

    def __init__(self, workspace: Workspace) -> None:
        self._corpora, self._lock = workspace.corpora, threading.RLock()
        self._attempt: Attempt[Result] | None = None
        self._withdrawals, self._known = 0, set[int]()

    def latest(self) -> Attempt[Result] | None:
        """As it stands now. It is a copy, so that the work cannot end while a page is half drawn."""
        with self._lock:
            is_exposed = self._attempt and not (self._attempt.stores and self._attempt.is_active)
            if is_exposed and (
                len(self._corpora.withdrawn()) != self._withdrawals or self._known - self._corpora.names().keys()
            ):
                self.drop()
            return self._attempt and replace(self._attempt)

    def start(self, work: Callable[[Report], Result], about: str, form: Query, stores: bool = False) -> Attempt[Result]:
        with self._lock:
            if (attempt := self.latest()) and attempt.is_active:
                raise UserError("The last one is still under way; wait for it, or stop it.")
            self._withdrawals, self._known = len(self._corpora.withdrawn()), set(self._corpora.names())
            self._attempt = Attempt(about, form, stores)
            threading.Thread(target=self._attempt.carry_out, args=(work,), daemon=True).start()
            return self._attempt

    def stop(self, *_: object) -> None:
        if attempt := self._attempt:
            attempt.stop.set()

    def drop(self, *_: object) -> None:
        self.stop()
        self._attempt = None


@cache
def background(workspace: Workspace, kind: str) -> BackgroundWork[Any]:
    """Each kind of work has one, whichever page or download asks for it."""
    return BackgroundWork(workspace)
