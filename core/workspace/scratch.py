"""Private folders for uploads and the like, which do not outlive the process that wanted them."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ..support.leftovers import removed_afterwards
from . import Workspace

_FOLDER = "temporary"


@contextmanager
def scratch_folder(workspace: Workspace) -> Iterator[Path]:
    """Its owner holds a lock, which is how the folder that a power cut left behind is told from one in use."""
    sweep(workspace)
    folder = workspace.subfolder(_FOLDER) / secrets.token_hex(8)
    with _lock(workspace, folder), removed_afterwards(folder):
        yield folder


def sweep(workspace: Workspace, *, in_use_too: bool = False) -> None:
    root = workspace.folder / _FOLDER
    for folder in list(root.glob("*")):
        with suppress(Timeout), _lock(workspace, folder).acquire(blocking=False):
            shutil.rmtree(folder, ignore_errors=True)
    for file in list(root.rglob("*")) if in_use_too else ():
        if file.is_file():
            file.unlink(missing_ok=True)


def _lock(workspace: Workspace, folder: Path) -> BaseFileLock:
    return FileLock(workspace.subfolder("locks") / f"scratch-{folder.name}.lock", thread_local=False)
