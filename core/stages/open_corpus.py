"""A corpus that its makers publish for anyone to download."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from .kinds import CorpusFormat


class OpenCorpus(CorpusFormat):
    """A format that also says where its one corpus lies. `ablatory get` then offers it under the format's name."""

    about: ClassVar[str]
    terms: ClassVar[str]
    # Each file's path follows this.
    address: ClassVar[str]
    megabytes: ClassVar[float]

    @classmethod
    def files(cls) -> Mapping[str, str]:
        """Each file's SHA-256, by its path."""
        raise NotImplementedError

    def recognises(self, path: Path) -> bool:
        return all((path / name).is_file() for name in self.files())
