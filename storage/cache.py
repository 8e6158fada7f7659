"""The content-addressed cache of arrays and JSON documents, with a folder for each recording."""

import hashlib
import json
import os
import shutil
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as safetensors


def fingerprint(*parts: Any) -> str:
    """A stable name for JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def _checksum(array: np.ndarray) -> np.ndarray:
    return np.array([zlib.crc32(array.data)], dtype=np.int64)


class Cache:
    """A missing or damaged entry reads as None, and is then computed again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read_array(self, owner: str, key: str) -> np.ndarray | None:
        try:
            entry = safetensors.load((self.folder / owner / f"{key}.safetensors").read_bytes())
            array = entry["array"]
        except (FileNotFoundError, SafetensorError, KeyError):
            return None
        # Format 1 allows an entry without a checksum.
        return None if "checksum" in entry and entry["checksum"] != _checksum(array) else array

    def write_array(self, owner: str, key: str, array: np.ndarray) -> None:
        array = np.ascontiguousarray(array)
        self._write(owner, f"{key}.safetensors", safetensors.save({"array": array, "checksum": _checksum(array)}))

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
        return sum(file.stat().st_size for file in self._files("*.json", "*.safetensors"))

    def drop_unfinished(self) -> None:
        """Remove the halves of entries that killed runs left. Nothing may be writing."""
        for file in self._files("*.partial"):
            file.unlink()

    def _files(self, *patterns: str) -> list[Path]:
        return [file for owner in self.owners() for pattern in patterns for file in (self.folder / owner).glob(pattern)]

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
