"""The workspace itself: its room on disk, and the hosts that it may send transcripts to."""

from contextlib import AbstractContextManager
from pathlib import Path

from .. import jobs
from ..recipes.registry import Registry
from ..runs import erasure
from ..workspace import Workspace, consent, scratch


class Housekeeping:
    def __init__(self, workspace: Path | str | None = None, *, reviewer: str = "") -> None:
        self.workspace = Workspace(workspace, reviewer.strip())
        self.folder, self.cache_folder = self.workspace.folder, self.workspace.cache.folder
        scratch.sweep(self.workspace)

    @property
    def registry(self) -> Registry:
        return self.workspace.registry

    @property
    def _current(self) -> Workspace:
        """The workspace, for whatever depends on a run's status: those that have died are first marked as such."""
        jobs.mark_dead_runs(self.workspace)
        return self.workspace

    def sizes(self) -> dict[str, int]:
        """Bytes on disk, by part."""
        return self.workspace.sizes()

    def prune_cache(self, *, everything: bool = False) -> int:
        """Gives the bytes that were freed."""
        before = self.workspace.cache.size()
        erasure.prune_cache(self._current, everything=everything)
        return before - self.workspace.cache.size()

    def scratch_folder(self) -> AbstractContextManager[Path]:
        return scratch.scratch_folder(self.workspace)

    def hosts(self) -> list[str]:
        return sorted(consent.confirmed_hosts(self.workspace))

    def allow_host(self, host: str, *, allowed: bool = True) -> None:
        consent.confirm_host(self.workspace, host, allowed=allowed)
