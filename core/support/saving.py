"""Writes a user's export whole or not at all, so that a failure never destroys what was there."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .leftovers import removed_afterwards


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place beside `path` at which to write a file or a folder, which takes its place once the block has ended."""
    place = path.resolve()
    try:
        # It is not hidden, so that one which a power cut leaves behind is seen.
        with removed_afterwards(place.parent / f"ablatory-unfinished-{secrets.token_hex(4)}") as folder:
            yield (draft := folder / place.name)
            if place.exists():
                shutil.copymode(place, draft)
            if draft.is_dir() and place.is_dir():
                place.rmdir()
            draft.replace(place)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def save(path: Path, content: str | bytes) -> None:
    content = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # A pipe or a device cannot be replaced.
        return
    with replacing(path) as draft:
        draft.write_bytes(content)
