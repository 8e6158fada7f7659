"""An import that goes on behind the page, since a large one takes minutes."""

import threading
from collections.abc import Callable

from ...core.catalogue import StoredCorpus
from .view import reported


class BackgroundImport(threading.Thread):
    def __init__(self, title: str, work: Callable[[Callable[[str], None]], StoredCorpus]) -> None:
        super().__init__(daemon=True)
        self.title, self._work = title, work
        self.activity = "Starting"
        self.corpus: StoredCorpus | None = None
        self.error: str | None = None

    def run(self) -> None:
        try:
            self.corpus = self._work(self._report)
        except Exception as error:
            self.error = reported(error)

    def _report(self, activity: str) -> None:
        self.activity = activity
