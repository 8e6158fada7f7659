"""A workspace is a folder with one database, one cache, and the user's own plugins."""

import importlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...storage.assessments import AssessmentStore
from ...storage.cache import Cache
from ...storage.corpora import CorpusStore
from ...storage.database import Database, NewerFormatError
from ...storage.reviews import ReviewStore
from ...storage.runs import RunStore
from ..recipes.registry import Registry, stamp_of
from ..support.errors import UserError

# Loading plugins changes the process's modules and streams, whichever workspace they belong to.
_LOADING = threading.RLock()


def default_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("ABLATORY_WORKSPACE") or platformdirs.user_data_path("ablatory", appauthor=False))


class Workspace:
    def __init__(self, folder: Path | str | None = None, reviewer: str = "", *, follows_plugins: bool = True) -> None:
        self._follows_plugins = follows_plugins
        self._registry: Registry | None = None
        self.folder = Path(folder or default_folder()).expanduser().resolve()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = self.folder / "ablatory.sqlite"
        if not file.exists():
            file.touch(mode=0o600)
        try:
            self.database = Database(file)
        except NewerFormatError as error:
            raise UserError(
                f"The workspace {self.folder} was written by a later release (format {error}); upgrade Ablatory."
            ) from None
        self.corpora = CorpusStore(self.database)
        self.runs = RunStore(self.database)
        self.assessments = AssessmentStore(self.database)
        self.reviews = ReviewStore(self.database, reviewer)
        self.cache = Cache(Path(os.environ.get("ABLATORY_CACHE") or self.folder / "cache").expanduser().resolve())

    @property
    def registry(self) -> Registry:
        """The plugins as their folder now has them. A run does not follow it, and keeps those that it began with."""
        with _LOADING:
            folder = self.folder / "plugins"
            if not self._registry or (self._follows_plugins and self._registry.stamp != stamp_of(folder)):
                importlib.invalidate_caches()
                self._registry = Registry(folder)
            return self._registry

    @contextmanager
    def reviewing_as(self, reviewer: str) -> Iterator[None]:
        """Within the block, reviews, the choice of a blind review and what has been shown are this reviewer's."""
        token = self.reviews.acting.set(reviewer.strip())
        try:
            yield
        finally:
            self.reviews.acting.reset(token)

    def model_file(self, run_id: int, fold: int) -> Path:
        return self.folder / "models" / str(run_id) / f"fold-{fold}.safetensors"

    def sizes(self) -> dict[str, int]:
        """Bytes on disk, by part."""
        folders = {"audio": "*", "models": "*/*.safetensors"}
        return {
            "database": self.database.path.stat().st_size,
            "cache": self.cache.size(),
            **{name: sum(f.stat().st_size for f in (self.folder / name).glob(own)) for name, own in folders.items()},
        }

    def rescan_plugins(self) -> None:
        with _LOADING:
            self._registry = None

    def subfolder(self, name: str) -> Path:
        (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        return self.folder / name
