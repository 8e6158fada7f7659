"""Folders of work in hand, which go even if the process that made them is killed."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Its input closes when its parent dies. It looks twice, since the parent's other children may still be writing.
_WATCHER = """
import shutil, sys, time
sys.stdin.read()
for pause in (0, 2):
    time.sleep(pause)
    shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


@contextmanager
def removed_afterwards(folder: Path) -> Iterator[Path]:
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP if sys.platform == "win32" else 0
    command, nowhere = [sys.executable, "-I", "-S", "-c", _WATCHER, str(folder)], subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True, creationflags=flags
    ) as watcher:
        try:
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            watcher.kill()
