"""The content-addressed cache of arrays and JSON documents, with a folder for each recording."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as safetensors


def fingerprint(*parts: Any) -> str:
    """A stable name for JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class Cache:
    """A missing or damaged entry reads as None, and is then computed again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read_array(self, owner: str, key: str) -> np.ndarray | None:
        try:
            return safetensors.load((self.folder / owner / f"{key}.safetensors").read_bytes())["array"]
        except (FileNotFoundError, SafetensorError, KeyError):
            return None

    def write_array(self, owner: str, key: str, array: np.ndarray) -> None:
        self._write(owner, f"{key}.safetensors", safetensors.save({"array": np.ascontiguousarray(array)}))

    def read_document(self, owner: str, key: str) -> Any:
        try:
            return json.loads((self.folder / owner / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def write_document(self, owner: str, key: str, document: Any) -> None:
        self._write(owner, f"{key}.json", json.dumps(document).encode())

    def owners(self) -> set[str]:
        """Only folders that are named like a digest, in case the cache shares its folder with anything else."""
        return {folder.name for folder in self.folder.glob("[0-9a-f]" * 32)}

    def forget(self, owners: set[str]) -> None:
        for owner in owners & self.owners():
            shutil.rmtree(self.folder / owner)

    def size(self) -> int:
        return sum(file.stat().st_size for owner in self.owners() for file in (self.folder / owner).iterdir())

    def _write(self, owner: str, name: str, content: bytes) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / owner).mkdir(mode=0o700, exist_ok=True)
        # Renamed into place, so that a killed run leaves no half entry.
        partial = self.folder / owner / f"{name}.{os.getpid()}.partial"
        try:
            partial.write_bytes(content)
            partial.replace(partial.with_name(name))
        finally:
            partial.unlink(missing_ok=True)


class ReadOnlyCache(Cache):
    """For someone who is in no corpus, and so could never be found and deleted again."""

    def _write(self, owner: str, name: str, content: bytes) -> None:
        pass
